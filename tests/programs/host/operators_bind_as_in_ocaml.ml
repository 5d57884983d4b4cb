(* Each operator brackets its operands, so the output shows the tree. *)
let node name a b = Printf.sprintf "(%s %s %s)" a name b
let ( +! ) = node "+!" and ( *! ) = node "*!" and ( **! ) = node "**!" and ( @! ) = node "@!"
let ( =! ) = node "=!" and ( |>! ) = node "|>!" and ( %! ) = node "%!" and ( ^! ) = node "^!"
let ( !! ) a = "!!" ^ a
let a, b, c, d = ("a", "b", "c", "d")

let () =
  List.iter print_endline
    [a +! b *! c +! d; a **! b **! c *! d; a @! b ^! c +! d; a =! b |>! c @! d; a %! b *! !!c **! d; node a !!b c +! d]

let f x = x * 10
let r = ref 1

let () =
  List.iter (Printf.printf "%d ") [- f 2 + 1; f 2 -1; f (-1); - 2 * - 3; 1 lsl 2 lsl 1; 2 + 7 mod 4 * 2; 1 lor 2 + 4];
  Printf.printf "%g %g\n" (-. 2. ** 2.) (-2. ** 2. *. 3.);
  r := if !r = 1 then 2 else 3 + 10;
  if !r > 5 then r := 0; incr r;
  if true then if false then r := 100 else incr r;
  print_int (!r + let r = 5 in r * 2 + match r with 5 -> 1 | _ -> 2 + 100);
  print_newline ();
  let pair = true || false && false, 1 :: 2 :: [3] @ [4] in
  Printf.printf "%b %d\n" (fst pair) @@ List.length @@ snd pair

let ( let+ ) o f = Option.map f o
let ( and+ ) a b = match a, b with Some a, Some b -> Some (a, b) | _ -> None
let () = Option.iter print_endline (let+ x = Some "x" and+ y = Some "y" and+ z = Some "z" in x ^ y ^ z)

(* stdout {|
((a +! (b *! c)) +! d)
((a **! (b **! c)) *! d)
(a @! (b ^! (c +! d)))
((a =! b) |>! (c @! d))
((a %! b) *! (!!c **! d))
((!!b a c) +! d)
-19 19 -10 6 16 8 7 4 12
15
true 4
xyz
|} *)
