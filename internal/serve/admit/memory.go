package admit

// A service's default limits and the size of a deployed function both follow from these.
const (
	// MemoryPerPayload is how many times its payload a call needs at most.
	MemoryPerPayload = 8
	// BaseMemory is for the program, its rules and the garbage collector's slack.
	BaseMemory = 128 << 20
)

// MostBytes is the default limit where memory is plentiful. More at once would only wait for the processor.
const MostBytes = 32 << 20

const leastBytes = 4 << 20

// Fit returns how many bytes may be admitted into size bytes of memory, if each needs perByte of it.
func Fit(size, perByte int) int { return min(max((size-BaseMemory)/perByte, leastBytes), MostBytes) }
