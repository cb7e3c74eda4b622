// Package contract holds the promises that the public packages make. It has only tests.
package contract

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mcphook/mcphook/"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestTheAPINamesNoForeignOrInternalType(t *testing.T) {
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(goList(t, "-export", "-f", "{{.Export}}", path)[0])
	})
	for _, path := range []string{"maskers", "sdk", "sdk/hooktest", "sdk/rules", "sdk/service"} {
		pkg, err := compiled.Import(module + path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, part := range exportedParts(pkg.Scope().Lookup(name)) {
				types.TypeString(part, func(other *types.Package) string {
					if isForeign(other.Path()) || strings.Contains(other.Path(), "/internal/") {
						t.Errorf("%s.%s names a type of %s", path, name, other.Path())
					}
					return other.Name()
				})
			}
		}
	}
}

func isForeign(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	return strings.Contains(host, ".") && !strings.HasPrefix(path, module)
}

// exportedParts returns the types that a user can reach through a name: its own, its fields' and its methods'.
func exportedParts(object types.Object) (parts []types.Type) {
	if !object.Exported() {
		return nil
	}
	if _, isType := object.(*types.TypeName); !isType {
		return []types.Type{object.Type()}
	}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			if field.Exported() {
				parts = append(parts, field.Type())
			}
		}
	} else {
		parts = append(parts, object.Type().Underlying())
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}

func TestImportDirections(t *testing.T) {
	heavy := []string{"labstack", "prometheus", "alibabacloud", "aliyun", "modelcontextprotocol"}
	for pkg, forbidden := range map[string][]string{
		"sdk":                   slices.Concat(heavy, []string{module + "maskers", module + "internal/mask/engine", module + "internal/fake/gateway"}),
		"maskers":               slices.Concat(heavy, []string{module + "sdk", "net/http"}),
		"sdk/hooktest":          slices.Concat(heavy, []string{module + "maskers"}),
		"sdk/rules":             heavy,
		"userhook":              {"testing", "httptest", "hooktest", module + "internal/fake", module + "internal/testkit"},
		"internal/mcp":          {"net/http", module + "internal/agentrun"},
		"internal/fake/gateway": {module + "sdk", module + "internal/json", module + "internal/mcp/sse"},
	} {
		for _, dependency := range goList(t, "-deps", module+pkg) {
			if slices.ContainsFunc(forbidden, func(part string) bool { return strings.Contains(dependency, part) }) {
				t.Errorf("%s depends on %s", pkg, dependency)
			}
		}
	}
}
