#include <cstdlib>

namespace shop
{
static inline __attribute__((always_inline)) void *reserve(std::size_t bytes)
{
    return std::malloc(bytes);
}

struct Shelf {
    void *items;
    void fill(int count)
    {
        items = reserve(count * 1000);
    }
};

void label(int count)
{
    for (int i = 0; i < count; i++)
        delete[] new char[40];
}
} // namespace shop

int main()
{
    shop::Shelf shelf;
    shelf.fill(30);
    void *index = std::malloc(12000);
    std::free(shelf.items);
    shop::label(5);
    shelf.fill(20);
    std::free(index);
}
