// Counts mail addresses with std::regex and std::map, whose stacks are deep and full of templates.
#include <cstdio>
#include <ctime>
#include <map>
#include <regex>
#include <string>

int main()
{
    const std::clock_t seconds = 3;
    std::regex address("([a-z]+)([0-9]+)@(foo|bar|baz)\\.(example|test)");
    std::map<std::string, int> counts;
    unsigned seed = 1;
    while (std::clock() < seconds * CLOCKS_PER_SEC) {
        std::string text;
        for (int i = 0; i < 200; i++) {
            seed = seed * 1664525 + 1013904223;
            text += " user" + std::to_string(seed % 100000);
            text += seed & 256 ? "@foo.example" : "@qux.test";
        }
        for (std::sregex_iterator at(text.begin(), text.end(), address), end; at != end; ++at)
            counts[(*at)[0]]++;
    }
    std::printf("%zu\n", counts.size());
}
