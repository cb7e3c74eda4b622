package engine

// A trail leads from the root of a document to the value at hand. It has a crumb for each open container.
type trail []crumb

// A crumb says which child of a container the walk is in.
type crumb struct {
	name   *key // nil in an array
	index  int
	routes [2]routeID // of the container, in each tree; rootRoute until something in it is counted
}

func (t trail) last() *crumb { return &t[len(t)-1] }

func (t trail) location() Location {
	var l Location
	for _, c := range t {
		if c.name != nil {
			l = append(l, Step{Name: c.name.name, Index: -1})
		} else {
			l = append(l, Step{Index: c.index})
		}
	}
	return l
}
