// Parks goroutines in known places, and writes each of Go's profiles as text and as protobuf.
// With the argument "panic" or "quit" it dies instead, and the runtime prints the goroutines.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"
)

type shelf[T any] struct {
	lock   sync.Mutex
	orders chan T
}

//go:noinline
func (s *shelf[T]) await() { <-s.orders }

//go:noinline
func (s *shelf[T]) restock(hold time.Duration) {
	s.lock.Lock()
	time.Sleep(hold)
	s.lock.Unlock()
}

//go:noinline
func dig(depth int) {
	if depth > 0 {
		dig(depth - 1)
	}
	select {}
}

func write(profile string, debug int, name string) {
	file, err := os.Create(name)
	if err != nil {
		panic(err)
	}
	pprof.Lookup(profile).WriteTo(file, debug)
}

func main() {
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(2)
	s := &shelf[int]{orders: make(chan int)}
	for i := 0; i < 12; i++ {
		go s.restock(time.Millisecond)
	}
	time.Sleep(200 * time.Millisecond)
	runtime.SetBlockProfileRate(0)

	s.lock.Lock()
	pprof.Do(context.Background(), pprof.Labels("route", "/tea \"é\"", "shop", "7"), func(context.Context) {
		for i := 0; i < 3; i++ {
			go s.await()
		}
	})
	go s.restock(0)
	go s.restock(0)
	go time.Sleep(time.Hour)
	go dig(110)
	time.Sleep(100 * time.Millisecond)

	switch os.Args[len(os.Args)-1] {
	case "panic":
		panic(fmt.Errorf("out of tea"))
	case "quit":
		syscall.Kill(os.Getpid(), syscall.SIGQUIT)
		time.Sleep(time.Second)
	}
	for _, profile := range []string{"goroutine", "block", "mutex", "threadcreate"} {
		write(profile, 1, profile+".txt")
		write(profile, 0, profile+".pb.gz")
	}
	write("goroutine", 2, "dump.txt")
}
