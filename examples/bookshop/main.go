// A small shop whose search is slow. It serves some requests to itself, and profiles that.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"sort"
)

type book struct {
	Title string
	Cents int
}

var (
	catalogue []book
	fixed     = flag.Bool("fixed", false, "compile the search's pattern once")
	page      = template.Must(template.New("").Parse(`{{range .}}<li>{{.Title}}: {{.Cents}}{{end}}`))
)

func findBooks(query string) (found []book) {
	var pattern *regexp.Regexp
	for _, each := range catalogue {
		if pattern == nil || !*fixed {
			pattern = regexp.MustCompile("(?i)" + query)
		}
		if pattern.MatchString(each.Title) {
			found = append(found, each)
		}
	}
	return found
}

func sortByPrice(books []book) {
	sort.Slice(books, func(a, b int) bool { return books[a].Cents < books[b].Cents })
}

func search(out http.ResponseWriter, request *http.Request) {
	found := findBooks(request.URL.Query().Get("q"))
	sortByPrice(found)
	json.NewEncoder(out).Encode(found)
}

func browse(out http.ResponseWriter, _ *http.Request) {
	books := append([]book{}, catalogue...)
	sortByPrice(books)
	page.Execute(out, books[:400])
}

func signReceipt(order string) [32]byte {
	sum := sha256.Sum256([]byte(order))
	for range 20000 {
		sum = sha256.Sum256(sum[:])
	}
	return sum
}

func checkout(out http.ResponseWriter, request *http.Request) {
	fmt.Fprintf(out, "%x", signReceipt(request.URL.RawQuery))
}

func main() {
	flag.Parse()
	debug.SetGCPercent(800)
	words := []string{"River", "Garden", "Winter", "Clock", "Harbour", "Letter", "Island"}
	for i := range 2000 {
		title := fmt.Sprintf("The %s of the %s", words[i%7], words[i/7%7])
		catalogue = append(catalogue, book{title, i * 7919 % 4000})
	}
	handlers := map[string]http.HandlerFunc{"/search": search, "/browse": browse, "/checkout": checkout}
	visit := []string{"/browse", "/search?q=river", "/browse", "/search?q=winter|clock", "/checkout"}

	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		log.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	for i := range 3000 {
		request := httptest.NewRequest("GET", visit[i%len(visit)], nil)
		labels := pprof.Labels("url", request.URL.String(), "client", []string{"web", "app", "web"}[i%3])
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), labels))
		handlers[request.URL.Path](httptest.NewRecorder(), request)
	}
}
