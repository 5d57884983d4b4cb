(* Calls: plain recursion, closures, partial application and exceptions. *)
let rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

let rec tak x y z = if y < x then tak (tak (x - 1) y z) (tak (y - 1) z x) (tak (z - 1) x y) else z

let rec repeat n f x = if n = 0 then x else repeat (n - 1) f (f x)

let mix a b = ((a * b) + 7) land 0xffff

let count_odd n =
  let odd = ref 0 in
  for i = 1 to n do
    try if i land 1 = 1 then raise Exit with Exit -> incr odd
  done;
  !odd

let () = Printf.printf "%d %d %d %d\n" (fib 35) (tak 27 18 9) (repeat 10_000_000 (mix 31) 1) (count_odd 5_000_000)
