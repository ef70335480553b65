<?php
require __DIR__ . '/cart.php';

function fib(int $n): int
{
    return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}

$cart = new Shop\Cart();
$cart->add("tea\tpot -> (x)", 200000);
array_map(function ($n) { usleep(1500); return fib($n); }, [2, 3]);
