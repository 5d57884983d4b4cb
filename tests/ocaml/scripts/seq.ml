(*** dispensers ***)
let next = Seq.to_dispenser (List.to_seq [5; 6; 7; 8])
let () = ignore (next ()); print_int (Option.get (Seq.find_index (( = ) 7) (Seq.of_dispenser next))); print_int (Option.get (next ())); assert (next () = None)
(*** hamming numbers ***)
let rec distinct s () = match s () with Seq.Nil -> Seq.Nil | Seq.Cons (x, rest) -> Seq.Cons (x, distinct (Seq.drop_while (( = ) x) rest))
let numbers = ref Seq.empty
let times n () = Seq.map (( * ) n) !numbers ()
let () = numbers := Seq.memoize (Seq.cons 1 (distinct (Seq.sorted_merge compare (times 2) (Seq.sorted_merge compare (times 3) (times 5)))));
  Seq.iter (Printf.printf "%d ") (Seq.take 40 !numbers)
(*** once and memoize ***)
let noisy = Seq.map (fun i -> print_int i; i) (Seq.init 3 Fun.id)
let () = let kept = Seq.memoize noisy in Seq.iter ignore kept; Seq.iter ignore kept;
  let single = Seq.once noisy in Seq.iter ignore single; try Seq.iter ignore single with Seq.Forced_twice -> print_string "twice"
(*** pairs ***)
let a = List.to_seq [1; 2; 3] and b = List.to_seq [1; 2; 4; 5]
let () = Seq.iter2 (Printf.printf "%d%d ") a b;
  Printf.printf "%d %b %b %b %d %d %d" (Seq.fold_left2 (fun s x y -> s + x * y) 0 a b) (Seq.for_all2 ( <= ) a b) (Seq.exists2 ( > ) a b) (Seq.equal ( = ) a a)
    (Seq.compare compare a b) (Seq.compare compare b (Seq.take 2 b)) (Seq.fold_lefti (fun s i x -> s + i * x) 0 b)
(*** products ***)
let show s = Seq.iter (fun (a, b) -> Printf.printf "%d%d " a b) s; print_newline ()
let upto n = Seq.init n Fun.id
let () = List.iter (fun (a, b) -> show (Seq.product (upto a) (upto b))) [0, 3; 3, 0; 1, 4; 4, 1; 3, 4; 5, 2]; show (Seq.take 20 (Seq.product (Seq.ints 0) (Seq.ints 0)))
(*** run lengths ***)
let () = Seq.iter (fun run -> Printf.printf "%d%c" (Seq.length run) (fst (Option.get (Seq.uncons run)))) (Seq.group Char.equal (String.to_seq "aaabccdddda"))
(*** splitting ***)
let show s = Seq.iter (Printf.printf "%d ") s; print_newline ()
let digits = Seq.init 10 Fun.id
let () = let even, odd = Seq.partition (fun n -> n mod 2 = 0) digits in show (Seq.interleave odd (Seq.take 2 even));
  let small, large = Seq.partition_map (fun n -> if n < 3 then Either.Left n else Either.Right (-n)) digits in
  let x, y = Seq.split (Seq.zip small large) in show x; show y; show (Seq.take 8 (Seq.cycle small)); show (Seq.cycle Seq.empty)
(*** transposing ***)
let () = Seq.iter (fun column -> print_endline (String.of_seq column)) (Seq.transpose (List.to_seq (List.map String.to_seq ["abcd"; "e"; ""; "fgh"])))
