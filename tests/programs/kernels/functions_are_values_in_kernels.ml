(* Higher-order and polymorphic helpers, partial applications, labels, and functions chosen by a branch. *)
let twice f x = f (f x)
let ( >> ) f g x = g (f x)
let add a b = a + b
let add_ten = add 10
let scale ?(by = 2) ~plus x = by * x + plus
let triple = scale ~by:3
let needs_label = scale 5
let rec repeat n f = if n = 0 then Fun.id else f >> repeat (n - 1) f
let add_thirty = repeat 3 add_ten
let sum_to n f = let total = ref 0 in for j = 1 to n do total := !total + f j done; !total

let compute which i =
  match which with
  | 0 -> twice (twice add_ten) i
  | 1 -> i |> (succ >> max 2 >> ( * ) 7)
  | 2 -> scale ~plus:1 i + 100 * scale i ~plus:0 ~by:4
  | 3 -> triple ~plus:i 1 + 100 * needs_label ~plus:i
  | 4 -> add_thirty @@ int_of_float (twice (fun x -> x *. 1.5) (float i))
  | 5 -> sum_to i (fun a -> sum_to a (fun b -> a * b))
  | 6 -> (if i land 1 = 0 then let k = 100 / (i + 1) in add k else if i = 1 then pred else fun x -> x * i) 1000
  | _ -> Option.value (if i > 1 then Some i else None) ~default:(-1)

let%kernel all (out : int32 vector) = out.(global_idx_y, global_idx_x) <- compute global_idx_y global_idx_x

let () =
  let out = Vector.create Int32 (8, 4) in
  all ~threads:(4, 8) out;
  for which = 0 to 7 do
    for i = 0 to 3 do assert (Int32.to_int out.(which, i) = compute which i) done;
    Printf.printf "%ld\n" out.(which, 3)
  done

(* stdout {|
43
28
1207
1306
36
25
3000
3
|} *)
