let rec xs = 1 :: 2 :: xs in List.init 5 (List.nth xs);;
type node = { id : int; next : node option ref };;
let rec a = { id = 1; next = ref (Some b) } and b = { id = 2; next = ref (Some a) } in (Option.get !(a.next)).id + b.id;;
type knot = K of knot ref;;
let rec r = ref (K r) in (match !r with K s -> s == r);;

let rec fib = let seen = Hashtbl.create 8 in fun n ->
  if n < 2 then n else match Hashtbl.find_opt seen n with Some f -> f | None -> let f = fib (n - 1) + fib (n - 2) in Hashtbl.add seen n f; f;;
fib 70;;
let rec down = let again = down in fun n -> if n = 0 then "end" else again (n - 1);;
down 3;;
let rec named = let f a b = if a = 0 then b else named (a - 1) (b + 2) in f;;
named 4 0;;

let rec table = [| step; (fun n -> n) |] and step = print_string "made "; fun n -> if n > 9 then table.(1) n else table.(0) (n * 2);;
table.(0) 1;;
let rec f = let box = (f, 1) in fun n -> if n = 0 then 0 else snd box + fst box (n - 1);;
f 5;;

type 'a stream = Cons of 'a * 'a stream Lazy.t;;
let rec take n (Cons (x, rest)) = if n = 0 then [] else x :: take (n - 1) (Lazy.force rest);;
let rec ones = Cons (1, later) and later = lazy (Fun.id ones) in take 3 ones;;
let rec map f (Cons (x, rest)) = Cons (f x, lazy (map f (Lazy.force rest)));;
let rec nats = Cons (0, lazy (map succ nats)) in take 4 nats;;

let flag = true;;
let rec xs = 1 :: (if flag then xs else []) in List.nth xs 3;;
let rec ys = 2 :: (match flag with true -> ys | false -> []) in List.nth ys 3;;
let rec zs = let tail = 3 :: zs in 4 :: tail in List.nth zs 3;;
let rec ws = let whole = 5 :: ws in whole in List.nth ws 3;;
let rec p = (q, 1) and q = String.length "abc" in p;;
let rec u = (u; 1) in u;;

(* stdout {|
- : int list = [1; 2; 1; 2; 1]
type node = { id : int; next : node option ref; }
- : int = 4
type knot = K of knot ref
- : bool = true
val fib : int -> int = <fun>
- : int = 190392490709135
val down : int -> string = <fun>
- : string = "end"
val named : int -> int -> int = <fun>
- : int = 8
made val table : (int -> int) array = [|<fun>; <fun>|]
val step : int -> int = <fun>
- : int = 16
val f : int -> int = <fun>
- : int = 5
type 'a stream = Cons of 'a * 'a stream Lazy.t
val take : int -> 'a stream -> 'a list = <fun>
- : int list = [1; 1; 1]
val map : ('a -> 'b) -> 'a stream -> 'b stream = <fun>
- : int list = [0; 1; 2; 3]
val flag : bool = true
- : int = 1
- : int = 2
- : int = 3
- : int = 5
- : int * int = (3, 1)
- : int = 1
|} *)
