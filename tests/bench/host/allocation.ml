(* Allocation: short-lived trees beside a long-lived one, lists, and a hash table. *)
type tree = Leaf | Node of tree * tree

let rec make depth = if depth = 0 then Leaf else Node (make (depth - 1), make (depth - 1))

let rec size = function Leaf -> 0 | Node (left, right) -> 1 + size left + size right

let trees () =
  let old = make 18 and total = ref 0 in
  for _ = 1 to 2000 do
    total := !total + size (make 12)
  done;
  !total + size old

let lists () =
  let total = ref 0 in
  for round = 1 to 20 do
    List.init 20_000 (fun i -> (i * 7919 * round mod 10007, i))
    |> List.sort compare
    |> List.filter (fun (key, _) -> key land 1 = 0)
    |> List.map snd
    |> List.iter (fun i -> total := !total + i)
  done;
  !total

let table () =
  let counts = Hashtbl.create 16 in
  for i = 1 to 1_000_000 do
    let key = i * 31 mod 50_021 in
    Hashtbl.replace counts key (1 + Option.value (Hashtbl.find_opt counts key) ~default:0)
  done;
  Hashtbl.length counts

let () = Printf.printf "%d %d %d\n" (trees ()) (lists ()) (table ())
