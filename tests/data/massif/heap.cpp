#include <cstdlib>

namespace shop
{
void *reserve(std::size_t bytes)
{
    return std::malloc(bytes);
}

struct Cart {
    void *items;
    void fill(int count)
    {
        items = reserve(count * 1000);
    }
};
} // namespace shop

int main()
{
    shop::Cart cart;
    cart.fill(30);
    void *index = shop::reserve(12000);
    void *label = std::malloc(16);
    void *tag = std::malloc(24);
    std::free(cart.items);
    std::free(label);
    std::free(tag);
    std::free(index);
}
