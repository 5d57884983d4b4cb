let ints l = print_endline ("[" ^ String.concat "; " (List.map string_of_int l) ^ "]")
let flags l = print_endline (String.concat " " (List.map string_of_bool l))
let maybe o = ints (Option.to_list o)
let fails f = print_endline (try ignore (f ()); "no failure" with e -> Printexc.to_string e)
let noisy x = print_int x; x
let odd x = x mod 2 = 1
let digits = [3; 1; 4; 1; 5; 9; 2; 6]

let () =
  ints [List.length digits; List.hd digits; List.nth digits 5; List.find (fun x -> x > 4) digits];
  List.iter ints [List.tl digits; List.rev digits; List.rev_append [1; 2] [3]; [1] @ [] @ [2; 3]; List.cons 0 []];
  List.iter ints [List.concat [[1]; []; [2; 3]]; List.concat_map (fun x -> [x; -x]) [1; 2]; List.rev_map succ digits];
  List.iter ints [List.filter odd digits; List.filteri (fun i _ -> odd i) digits; List.mapi ( * ) digits];
  List.iter ints [List.take 3 digits; List.drop 6 digits; List.take_while odd digits; List.drop_while odd digits];
  ints (List.filter_map (fun x -> if odd x then None else Some (x / 2)) digits);
  List.iter maybe [List.nth_opt digits 8; List.find_opt odd []; List.find_index (( = ) 5) digits];
  maybe (List.find_map (fun x -> if x > 3 then Some (-x) else None) digits);
  ints [List.compare_lengths [1] []; List.compare_length_with [1; 2] 2; List.compare compare [1; 2] [1; 2; 0]];
  flags [List.mem 9 digits; List.for_all odd []; List.exists odd [2]; List.equal ( = ) [1] [1; 2]; List.is_empty []];
  flags [List.for_all2 ( < ) [1; 2] [2; 3]; List.exists2 ( = ) [1; 2] [1]; List.mem nan [nan]]

(* The order of the calls *)
let () =
  ints (List.map noisy [1; 2; 3]);
  ints (List.init 3 noisy);
  ints (List.map2 (fun a b -> noisy (a + b)) [1; 2] [3; 4]);
  ints (List.fold_right (fun x l -> noisy x :: l) [1; 2; 3] []);
  ints [List.fold_left2 (fun t a b -> t + noisy (a * b)) 0 [1; 2] [3; 4]];
  ints (List.fold_right2 (fun a b l -> noisy (a - b) :: l) [5; 9] [1; 2] [])

let () =
  let odds, evens = List.partition odd digits in
  let small, large = List.partition_map (fun x -> if x < 4 then Either.Left x else Either.Right (-x)) digits in
  let total, sums = List.fold_left_map (fun t x -> (t + x, t)) 0 digits in
  let firsts, seconds = List.split (List.combine [1; 2] [3; 4]) in
  List.iter ints [odds; evens; small; large; total :: sums; firsts; seconds]

let () =
  let pairs = [("a", 1); ("b", 2); ("a", 3)] in
  ints [List.assoc "a" pairs; List.assoc "a" (List.remove_assoc "a" pairs)];
  flags [List.mem_assoc "b" pairs; List.assoc_opt "c" pairs = None]

(* Equal keys keep their order. *)
let () =
  let by_tens a b = compare (a / 10) (b / 10) in
  ints (List.sort by_tens [31; 12; 35; 11; 27; 30; 19; 20]);
  ints (List.merge by_tens [11; 25] [10; 20; 30]);
  ints (List.sort_uniq (Fun.flip compare) digits)

let () =
  fails (fun () -> List.hd []);
  fails (fun () -> List.tl []);
  fails (fun () -> List.nth [1] 1);
  fails (fun () -> List.nth [1] (-1));
  fails (fun () -> List.init (-1) succ);
  fails (fun () -> List.find odd [2]);
  fails (fun () -> List.map2 ( + ) [1] []);
  fails (fun () -> List.iter2 (fun _ _ -> ()) [] [1]);
  fails (fun () -> List.combine [1] [])

(* stdout {|
[8; 3; 9; 5]
[1; 4; 1; 5; 9; 2; 6]
[6; 2; 9; 5; 1; 4; 1; 3]
[2; 1; 3]
[1; 2; 3]
[0]
[1; 2; 3]
[1; -1; 2; -2]
[7; 3; 10; 6; 2; 5; 2; 4]
[3; 1; 1; 5; 9]
[1; 1; 9; 6]
[0; 1; 8; 3; 20; 45; 12; 42]
[3; 1; 4]
[2; 6]
[3; 1]
[4; 1; 5; 9; 2; 6]
[2; 1; 3]
[]
[]
[4]
[-4]
[1; 0; -1]
true true false false true
true true true
123[1; 2; 3]
012[0; 1; 2]
46[4; 6]
321[1; 2; 3]
38[11]
74[4; 7]
[3; 1; 1; 5; 9]
[4; 2; 6]
[3; 1; 1; 2]
[-4; -5; -9; -6]
[31; 0; 3; 4; 8; 9; 14; 23; 25]
[1; 2]
[3; 4]
[1; 3]
true true
[12; 11; 19; 27; 20; 31; 35; 30]
[11; 10; 25; 20; 30]
[9; 6; 5; 4; 3; 2; 1]
Failure("hd")
Failure("tl")
Failure("nth")
Invalid_argument("List.nth")
Invalid_argument("List.init")
Not_found
Invalid_argument("List.map2")
Invalid_argument("List.iter2")
Invalid_argument("List.combine")
|} *)
