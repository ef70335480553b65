# shellcheck shell=bash
# Runs the commands of docs/recipes.md on tiny programs. Each program marks its hot line with "hot".

# usage: recipe HEADING; the commands below it
recipe() {
    awk -v heading="$1" '/^##+ / { sub(/^#+ /, ""); chosen = $0 == heading }
        /^```/ { inside = $0 == "```sh"; next }
        chosen && inside' "$TESTS/../docs/recipes.md"
}

# usage: follow HEADING; what the commands print is in output
follow() {
    recipe "$1" >recipe.sh
    [ -s recipe.sh ] || fail "there is no recipe $1"
    # shellcheck disable=SC1091
    source recipe.sh >output
}

# usage: finds_the_hot_line HEADING
finds_the_hot_line() {
    follow "$1"
    has "$(prof collapse app.svg)" checksum
    has "$(cat output)" '▶ [0-9]+ .* hot$'
}

# usage: need_perf [OPTION...]
need_perf() {
    need perf
    export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
    export HOME=$PWD # for perf's cache
    perf record -q --call-graph dwarf "$@" -o trial.data true 2>/dev/null || skip "needs a perf that may record"
    [[ $(try_prof collapse trial.data 2>&1) != *'built without'* ]] || skip "needs a prof built with elfutils"
}

# usage: write_cpp ROUNDS
write_cpp() {
    cat >app.cpp <<EOF
volatile unsigned sum;
__attribute__((noinline)) void checksum(unsigned rounds)
{
    for (unsigned i = 1; i < rounds; i++) sum = sum % i + i; // hot
}
int main() { checksum($1); return sum == 1; }
EOF
}

# usage: javascript TYPE
javascript() {
    cat <<EOF
function checksum(end$1) {
  let sum = 0;
  while (Date.now() < end) for (let i = 1; i < 1e5; i++) sum = (sum * 31 + i) % 1000003; // hot
  return sum;
}
checksum(Date.now() + 200);
EOF
}

test_every_recipe_has_a_test() {
    local heading command
    while read -r heading; do
        grep -Fq -e "follow '$heading'" -e "line '$heading'" "$TESTS/cli/recipes.sh" || fail "nothing runs $heading"
        # Where a recipe cannot run, at least its commands exist.
        recipe "$heading" | awk '$1 == "prof" { print $2 }' | while read -r command; do
            has "$(prof "$command" --help)" "^Usage: prof "
        done
    done < <(sed -En 's/^##+ //p' "$TESTS/../docs/recipes.md")
}

test_c_and_cpp() {
    need c++
    need_perf
    write_cpp 20000000
    finds_the_hot_line 'C and C++'
}

test_without_perf() {
    need c++ valgrind
    valgrind -q --tool=none true || skip "needs a valgrind that runs here"
    write_cpp 1000000
    finds_the_hot_line 'Without perf'
}

test_rust() {
    need cargo
    need_perf
    cargo --version >/dev/null || skip "needs a Rust toolchain"
    unset CARGO_TARGET_DIR
    mkdir src
    printf '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml
    cat >src/main.rs <<'EOF'
#[inline(never)]
fn checksum(rounds: usize) -> usize {
    let (mut sum, mut i) = (0, 1);
    while i < rounds { sum = sum % i + i; i += 1; } // hot
    sum
}
fn main() { println!("{}", checksum(20_000_000 * std::env::args().count())); }
EOF
    finds_the_hot_line 'Rust'
}

test_go() {
    need go
    printf 'module example.com/app\n' >go.mod
    cat >app_test.go <<'EOF'
package app

import "testing"

var sum int

func checksum(rounds int) {
	for i := 1; i < rounds; i++ { sum = sum%i + i } // hot
}

func BenchmarkApp(b *testing.B) { checksum(b.N) }
EOF
    GOFLAGS=-benchtime=200ms finds_the_hot_line 'Go'
}

test_python() {
    need python3 py-spy
    cat >app.py <<'EOF'
import time
def checksum(end, total=0):
    while time.time() < end: total = (total * 31 + 7) % 1000003  # hot
checksum(time.time() + 0.5)
EOF
    # py-spy may find its child already reaped, and then exits with 1 after writing the profile.
    # shellcheck disable=SC2317
    py-spy() { command py-spy "$@" || [ -s app.json ] || skip "needs a py-spy that may record"; }
    finds_the_hot_line 'Python'
}

test_java() {
    need java javac
    java --list-modules | grep -q '^jdk.jfr' || skip "needs a JDK with the flight recorder"
    mkdir -p src/main/java/com/shop
    cat >src/main/java/com/shop/App.java <<'EOF'
package com.shop;
public class App {
    static long sum;
    static void checksum() {
        for (int i = 1; i < 1000000; i++) sum = sum % i + i; // hot
    }
    public static void main(String[] arguments) {
        for (long end = System.nanoTime() + 600000000; System.nanoTime() < end;) checksum();
    }
}
EOF
    javac -d classes src/main/java/com/shop/App.java
    finds_the_hot_line 'Java'
}

test_dotnet() {
    need dotnet
    export DOTNET_CLI_HOME=$PWD DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 MSBUILDDISABLENODEREUSE=1
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    local version
    version=$(dotnet --version) || skip "needs the .NET SDK"
    echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
    cat >app.csproj <<EOF
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
  <OutputType>Exe</OutputType><TargetFramework>net${version%%.*}.0</TargetFramework>
  <UseAppHost>false</UseAppHost><UseSharedCompilation>false</UseSharedCompilation>
</PropertyGroup></Project>
EOF
    cat >App.cs <<'EOF'
class App {
    static long sum;
    static void Checksum() { for (int i = 1; i < 50000000; i++) sum = sum % i + i; }
    static void Main() { Checksum(); }
}
EOF
    follow '.NET'
    has "$(prof collapse app.svg)" 'App.Main;App.Checksum'
    has "$(cat output)" 'Callers of App.Checksum'
}

test_node() {
    need node
    javascript '' >app.js
    finds_the_hot_line 'Node.js'
}

test_bundled_typescript() {
    need node esbuild
    mkdir src
    javascript ': number' >src/app.ts
    finds_the_hot_line 'Bundled TypeScript'
    has "$(cat output)" 'function checksum\(end: number\)'
}

test_waiting() {
    need cc
    need_perf -e context-switches/period=1/ --switch-events
    perf record -q -e context-switches:k -o trial.data true 2>/dev/null || skip "needs a perf that may see the kernel"
    cat >app.c <<'EOF'
#include <pthread.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *order(void *result) { pthread_mutex_lock(&lock); return result; }
int main(void)
{
    pthread_t thread;
    pthread_mutex_lock(&lock);
    pthread_create(&thread, NULL, order, NULL);
    usleep(200000);
    pthread_mutex_unlock(&lock);
    return pthread_join(thread, NULL);
}
EOF
    cc -g -pthread app.c -o app
    follow 'Waiting'
    has "$(cat output)" 'ms .* wait=sleep$'
    has "$(cat output)" 'ms .* wait=lock$'
    has "$(cat output)" ' order$|down to order'
}

test_a_regression_gate() {
    need c++
    need_perf
    mkdir old new
    write_cpp 3000000 && c++ -O2 app.cpp -o old/app
    write_cpp 30000000 && c++ -O2 app.cpp -o new/app
    # shellcheck disable=SC2317
    prof() { try_prof "$@" || echo "exit $?"; }
    follow 'A regression gate'
    equal "$(grep '^exit' output)" 'exit 1'
    has "$(cat diff.md)" checksum
    has "$(cat diff.svg)" '<svg'
}

test_sharing() {
    cp "$DATA/pprof/cpu.pb.gz" cpu.pprof
    cp "$DATA/pprof/kiosk.go" .
    follow 'Sharing'
    local file
    for file in team.svg linked.svg public.svg speedscope.json; do
        equal "$(prof collapse "$file")" "$(prof collapse cpu.pprof)"
    done
    has "$(prof info team.svg)" 'Labels +route'
    lacks "$(prof info public.svg)" 'route'
    has "$(cat tree.md)" '^\| .*main\.price \|$'
}
