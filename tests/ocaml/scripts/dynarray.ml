(*** a heap ***)
let heap = Dynarray.create ()
let swap i j = let x = Dynarray.get heap i in Dynarray.set heap i (Dynarray.get heap j); Dynarray.set heap j x
let rec up i = let p = (i - 1) / 2 in if i > 0 && Dynarray.get heap i < Dynarray.get heap p then (swap i p; up p)
let rec down i =
  let least = List.fold_left (fun m c -> if c < Dynarray.length heap && Dynarray.get heap c < Dynarray.get heap m then c else m) i [2 * i + 1; 2 * i + 2] in
  if least <> i then (swap i least; down least)
let () = for _ = 1 to 50 do Dynarray.add_last heap (Random.float 9.); up (Dynarray.length heap - 1) done;
  while not (Dynarray.is_empty heap) do swap 0 (Dynarray.length heap - 1); Printf.printf "%.2f " (Dynarray.pop_last heap); down 0 done
(*** appending ***)
let a = Dynarray.make 2 'a'
let () = Dynarray.append_list a ['b']; Dynarray.append_array a [|'c'; 'd'|]; Dynarray.append_seq a (String.to_seq "ef"); Dynarray.append_iter a String.iter "gh";
  Dynarray.append a (Dynarray.copy a); Dynarray.blit ~src:a ~src_pos:2 ~dst:a ~dst_pos:16 ~len:5;
  print_endline (String.of_seq (Dynarray.to_seq a)); print_endline (String.of_seq (Dynarray.to_seq_rev a))
(*** as a work list ***)
let work = Dynarray.of_array [|12|]
let () = Seq.iter (fun n -> Printf.printf "%d " n; if n > 1 then Dynarray.add_last work (if n mod 2 = 0 then n / 2 else 3 * n + 1)) (Dynarray.to_seq_reentrant work);
  Seq.iter (fun n -> print_int n; Dynarray.remove_last work; Dynarray.remove_last work) (Dynarray.to_seq_rev_reentrant work)
(*** capacity ***)
let a = Dynarray.create ()
let () = for i = 1 to 2000 do let before = Dynarray.capacity a in Dynarray.add_last a i; if Dynarray.capacity a <> before then Printf.printf "%d " (Dynarray.capacity a) done;
  List.iter (fun f -> f a; Printf.printf "(%d %d)" (Dynarray.length a) (Dynarray.capacity a))
    Dynarray.[fit_capacity; (fun a -> set_capacity a 5); (fun a -> ensure_extra_capacity a 20); (fun a -> truncate a 2); remove_last; clear; reset]
(*** iterators ***)
open Dynarray
let a = init 6 (fun i -> i * i)
let show a = iter (Printf.printf "%d ") a; print_newline ()
let () = show (mapi ( + ) a); show (filter (fun x -> x mod 2 = 0) a); show (filter_map (fun x -> if x > 5 then Some (-x) else None) a);
  Printf.printf "%s %b %b %b\n" (fold_right (fun x s -> s ^ string_of_int x) a "") (exists (( = ) 9) a) (for_all (( < ) 0) a) (mem 16 a);
  List.iter (fun o -> print_int (Option.value o ~default:(-1))) [find_opt (( < ) 3) a; find_index (( < ) 99) a; find_last a; find_mapi (fun i x -> if x = 4 then Some i else None) a]
(*** mistakes ***)
let attempt f = try ignore (f ()) with failure -> print_endline (Printexc.to_string failure)
let a = Dynarray.of_list [1; 2; 3] and empty : int Dynarray.t = Dynarray.create ()
let () = attempt (fun () -> Dynarray.remove_last a; Dynarray.get a 2); Dynarray.add_last a 3; attempt (fun () -> Dynarray.get a (-1)); attempt (fun () -> Dynarray.set empty 0 1);
  attempt (fun () -> Dynarray.pop_last empty); attempt (fun () -> Dynarray.get_last empty); attempt (fun () -> Dynarray.make (-1) 0);
  attempt (fun () -> Dynarray.truncate a (-2)); attempt (fun () -> Dynarray.iter (Dynarray.add_last a) (a))
(*** of records ***)
type particle = { mutable x : float; speed : float }
let swarm = Dynarray.init 4 (fun i -> { x = 0.; speed = float i })
let () = Dynarray.iteri (fun i p -> p.x <- p.speed *. float i) swarm; List.iter print_float (Dynarray.to_list (Dynarray.map (fun p -> p.x) swarm))
(*** order ***)
let lists = [[]; [2]; [1; 5]; [1; 6]; [3]]
let () = List.iter (fun a -> List.iter (fun b -> let a = Dynarray.of_list a and b = Dynarray.of_list b in
  Printf.printf "%d%b " (compare (Dynarray.compare compare a b) 0) (Dynarray.equal ( = ) a b)) lists) lists
