<?php
namespace Shop;

class Cart
{
    private array $items = [];

    public function add(string $name, int $count): void
    {
        $this->items[] = str_repeat('x', $count);
        usleep(2000);
    }
}
