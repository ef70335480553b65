// Templates, lambdas, operators and virtual calls, mostly inlined at -O2.
#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace engine
{
struct Stage {
    virtual ~Stage() = default;
    virtual size_t operator()(std::vector<std::string> &words) = 0;
};

template <typename Map> struct Count : Stage {
    size_t operator()(std::vector<std::string> &words) override
    {
        Map counts;
        for (const auto &word : words)
            counts[word]++;
        return counts.size();
    }
};

namespace
{
struct Match : Stage {
    std::string pattern = "17";
    size_t operator()(std::vector<std::string> &words) override
    {
        std::sort(words.begin(), words.end(), [](auto &a, auto &b) { return a > b; });
        return std::count_if(words.begin(), words.end(),
                             [&](auto &word) { return word.find(pattern) != word.npos; });
    }
};
} // namespace
} // namespace engine

int main(int argc, char **argv)
{
    std::vector<std::unique_ptr<engine::Stage>> stages;
    stages.push_back(std::make_unique<engine::Count<std::map<std::string, int>>>());
    stages.push_back(std::make_unique<engine::Count<std::unordered_map<std::string, int>>>());
    stages.push_back(std::make_unique<engine::Match>());
    std::function<std::string(unsigned)> spell = [](unsigned number) {
        std::ostringstream out;
        out << 'w' << number * 2654435761U % 10007;
        return out.str();
    };
    size_t sum = 0;
    while (std::clock() < (argc > 1 ? std::stol(argv[1]) : 100) * 1000) {
        std::vector<std::string> words;
        for (unsigned i = 0; i < 2000; i++)
            words.push_back(spell(i + sum));
        for (auto &stage : stages)
            sum += (*stage)(words);
    }
    return sum == 0;
}
