module Main (main) where

fib :: Int -> Integer
fib n = if n < 2 then toInteger n else fib (n - 1) + fib (n - 2)

squares :: Int -> Int
squares n = length (show (product [toInteger (i * i) | i <- [1 .. n]]))

main :: IO ()
main = do
  print (fib 30)
  print (squares 12000)
