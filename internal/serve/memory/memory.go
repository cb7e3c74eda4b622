// Package memory fits the process into the memory that its platform gives it.
package memory

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Size returns the bytes that the function or container may use, or 0 if nothing says.
func Size(getenv func(string) string) int {
	if megabytes, err := strconv.Atoi(getenv("FC_FUNCTION_MEMORY_SIZE")); err == nil && megabytes > 0 {
		return megabytes << 20
	}
	size, _ := memlimit.FromCgroup() // it fails where there is no limit
	return int(min(size, math.MaxInt))
}

// StayWithin makes the collector work harder as the process nears size bytes, unless the user has set a limit.
func StayWithin(size int) {
	if size > 0 && os.Getenv("GOMEMLIMIT") == "" && debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(int64(size) / 5 * 4)
	}
}

// PutOffCollecting lets the heap reach 10 MB before it is first collected, unless the user has set GOGC.
// Go would collect twice before the first reply, which then comes a third later.
func PutOffCollecting() {
	if os.Getenv("GOGC") == "" {
		// Nothing refers to this object, so the first collection runs its cleanup, which puts the setting back.
		runtime.AddCleanup(new([32]byte), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(250))
	}
}
