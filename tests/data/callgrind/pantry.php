<?php
// A method with two callers, and a built-in function.
class Pantry
{
    function stock(int $jars): array
    {
        return range(1, $jars);
    }
}

function refill(Pantry $pantry): array
{
    return $pantry->stock(20000);
}

$pantry = new Pantry();
$kept = [$pantry->stock(1000), refill($pantry)];
