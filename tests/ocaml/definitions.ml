(*** cyclic data ***)
let rec xs = 1 :: 2 :: xs in List.init 5 (List.nth xs);;
type node = { id : int; next : node option ref };;
let rec a = { id = 1; next = ref (Some b) } and b = { id = 2; next = ref (Some a) } in (Option.get !(a.next)).id + b.id;;
type knot = K of knot ref;;
let rec r = ref (K r) in (match !r with K s -> s == r);;
(*** a function after definitions ***)
let rec fib = let seen = Hashtbl.create 8 in fun n ->
  if n < 2 then n else match Hashtbl.find_opt seen n with Some f -> f | None -> let f = fib (n - 1) + fib (n - 2) in Hashtbl.add seen n f; f;;
fib 70;;
let rec down = let again = down in fun n -> if n = 0 then "end" else again (n - 1);;
down 3;;
let rec named = let f a b = if a = 0 then b else named (a - 1) (b + 2) in f;;
named 4 0;;
(*** a function stored before it is made ***)
let rec table = [| step; (fun n -> n) |] and step = print_string "made "; fun n -> if n > 9 then table.(1) n else table.(0) (n * 2);;
table.(0) 1;;
let rec f = let box = (f, 1) in fun n -> if n = 0 then 0 else snd box + fst box (n - 1);;
f 5;;
(*** lazy values ***)
type 'a stream = Cons of 'a * 'a stream Lazy.t;;
let rec take n (Cons (x, rest)) = if n = 0 then [] else x :: take (n - 1) (Lazy.force rest);;
let rec ones = Cons (1, later) and later = lazy (Fun.id ones) in take 3 ones;;
let rec map f (Cons (x, rest)) = Cons (f x, lazy (map f (Lazy.force rest)));;
let rec nats = Cons (0, lazy (map succ nats)) in take 4 nats;;
(*** branches and names inside constructors ***)
let flag = true;;
let rec xs = 1 :: (if flag then xs else []) in List.nth xs 3;;
let rec ys = 2 :: (match flag with true -> ys | false -> []) in List.nth ys 3;;
let rec zs = let tail = 3 :: zs in 4 :: tail in List.nth zs 3;;
let rec ws = let whole = 5 :: ws in whole in List.nth ws 3;;
let rec p = (q, 1) and q = String.length "abc" in p;;
let rec u = (u; 1) in u;;
(*** what let rec refuses ***)
let rec x = x + 1;;
let rec x = x;;
let rec f = Fun.id (fun n -> f n);;
let rec xs = 1 :: List.rev xs;;
let rec f = if true then fun n -> f n else fun n -> n;;
let rec xs = let ys = 1 :: xs in List.hd ys :: [];;
let rec r = ref !r;;
let rec a = 1 :: (match a with [] -> [] | _ -> []);;
let rec f = let g () = f 1 in let _ = g () in fun x -> x;;
"done";;
(*** empty types ***)
type never = |;;
type 'a outcome = Fine of 'a | Never of never;;
let absurd : never -> 'a = function _ -> .;;
let get = function Fine x -> x | Never _ -> .;;
get (Fine 1);;
let wrong = function Some x -> x | None -> .;;
module M : sig type t = | end = struct type t = | end;;
(*** optional arguments are dropped ***)
let pad ?(width = 3) n = Printf.sprintf "%*d" width n;;
let wide ?(width = 5) n = Printf.sprintf "%*d" width n;;
List.map (print_string "once "; pad) [1; 2];;
List.map (if true then wide else pad) [1];;
List.map (let open List in pad) [7];;
(*** locally abstract types ***)
let distinct (type a) (order : a -> a -> int) (xs : a list) =
  let module S = Set.Make (struct type t = a let compare = order end) in
  S.elements (S.of_list xs);;
distinct compare [2; 1; 2], distinct (fun a b -> compare b a) ["a"; "b"];;
let first (type t) (test : t -> bool) xs =
  let exception Found of t in
  try List.iter (fun x -> if test x then raise (Found x)) xs; None with Found x -> Some x;;
first (fun x -> x > 1) [1; 2; 3];;
let wrong (type a) (x : a) = x + 1;;
let pair x (type b c) (y : b) (z : c) = (x, y, z);;
let r = ref [];;
let leak (type a) (x : a) = let module M = struct type t = K of a end in M.K x;;
let escape (type a) (x : a) = r := [x];;
