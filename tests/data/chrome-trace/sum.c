static int square(int n)
{
    return n * n;
}

int sum_of_squares(int limit)
{
    int sum = 0;
    for (int n = 0; n < limit; n++)
        sum += square(n);
    return sum;
}
