// Records a CPU profile with labels and an inlined call, and a heap profile.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
)

var (
	sum  uint64
	kept [][]byte
)

func mix(x uint64) uint64 {
	x ^= x >> 13
	return x*0x9e3779b97f4a7c15 + x%1009
}

//go:noinline
func price(rounds int) {
	for i := 0; i < rounds; i++ {
		sum = mix(sum + 1)
	}
}

//go:noinline
func checkout(context.Context) { price(60_000_000) }

//go:noinline
func browse(context.Context) { price(20_000_000) }

//go:noinline
func stock(count, size int, keep bool) {
	for i := 0; i < count; i++ {
		kept = append(kept, make([]byte, size))
		if !keep {
			kept[len(kept)-1] = nil
			kept = kept[:len(kept)-1]
		}
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	runtime.MemProfileRate = 1
	kept = make([][]byte, 0, 64)
	stock(10, 4096, true)
	stock(30, 1024, false)
	runtime.GC()
	pprof.Lookup("allocs").WriteTo(create("allocs.pb.gz"), 0)
	runtime.MemProfileRate = 0

	pprof.StartCPUProfile(create("cpu.pb.gz"))
	pprof.Do(context.Background(), pprof.Labels("route", "/checkout"), checkout)
	pprof.Do(context.Background(), pprof.Labels("route", "/browse"), browse)
	pprof.StopCPUProfile()
}
