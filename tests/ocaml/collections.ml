(*** the signature of a map ***)
module M = Map.Make (String);;
M.empty;;
M.of_list [("a", 1)];;
let e = M.of_list [];;
(*** the signature of a set ***)
module S = Set.Make (struct type t = int * int let compare = compare end);;
S.elements (S.of_list [(2, 1); (1, 2)]);;
(*** the signature of a table ***)
module H = Hashtbl.Make (String);;
let t = H.create 1;;
H.add t "a" 1; t;;
(*** adding and finding ***)
let module M = Map.Make (Int) in
let m = M.(empty |> add 2 "b" |> add 1 "a" |> add 2 "B" |> remove 9) in
(M.bindings m, M.find 2 m, M.find_opt 3 m, M.mem 1 m, M.cardinal m, M.is_empty m, try M.find 5 m with Not_found -> "none");;
(*** updating ***)
let module M = Map.Make (Char) in
let count m c = M.update c (function None -> Some 1 | Some 2 -> None | Some n -> Some (n + 1)) m in
(M.to_list (String.fold_left count M.empty "mississippi"), M.bindings M.(add_to_list 'a' 1 (add_to_list 'a' 2 empty)));;
(*** merging ***)
let module M = Map.Make (Int) in
let a = M.of_list (List.init 20 (fun i -> (i * 2, i))) and b = M.of_list (List.init 9 (fun i -> (i * 3, -i))) in
(M.bindings (M.union (fun k x y -> if k = 6 then None else Some (x * y)) a b),
 M.bindings (M.merge (fun _ x y -> match (x, y) with Some _, None -> None | _ -> Some (x, y)) a b));;
(*** ends and searches ***)
let module M = Map.Make (Int) in
let m = M.of_seq (Seq.init 10 (fun i -> (i * i, i))) in
(M.min_binding m, M.max_binding m, M.choose m, M.find_first (fun k -> k > 20) m, M.find_last_opt (fun k -> k < 20) m,
 M.find_first_opt (fun k -> k > 99) m, M.min_binding_opt M.empty = (None : (int * int) option));;
(*** traversals of a map ***)
let module M = Map.Make (Int) in
let m = M.of_list (List.init 12 (fun i -> (i * 7 mod 12, i))) in
let see k _ = print_int k; print_char ' '; k mod 3 = 0 in
ignore (M.filter see m); ignore (M.partition see m); ignore (M.mapi see m); ignore (M.exists (fun k v -> see k v && false) m);
ignore (M.for_all (fun k v -> see k v || true) m); ignore (M.filter_map (fun k v -> Some (see k v)) m);
M.fold (fun k _ l -> k :: l) m [];;
(*** sequences of a map ***)
let module M = Map.Make (String) in
let m = M.of_list [("c", 3); ("a", 1); ("b", 2); ("d", 4)] in
let below, at, above = M.split "b" m in
(List.of_seq (M.to_rev_seq m), List.of_seq (M.to_seq_from "bb" m), M.bindings below, at, List.of_seq (M.to_seq above));;
(*** comparing maps ***)
let module M = Map.Make (Int) in
let a = M.of_list [(1, 1); (2, 2)] and b = M.of_list [(2, 2); (1, 1)] and c = M.singleton 1 5 in
(M.equal ( = ) a b, a = b, M.compare compare a c, M.compare compare c a, M.compare compare M.empty a, M.equal ( = ) a c);;
(*** what is unchanged is the same ***)
let module M = Map.Make (Int) in
let module S = Set.Make (Int) in
let m = M.of_list [(1, 1); (2, 2)] and s = S.of_list [1; 2; 3] in
[M.add 1 1 m == m; M.remove 7 m == m; M.filter (fun _ _ -> true) m == m; M.update 1 Fun.id m == m; S.add 2 s == s;
 S.remove 9 s == s; S.map Fun.id s == s; S.filter (fun _ -> true) s == s; S.filter_map Option.some s == s];;
(*** the algebra of sets ***)
let module S = Set.Make (Int) in
let a = S.of_list (List.init 15 (fun i -> i * 2)) and b = S.of_list (List.init 10 (fun i -> i * 3)) in
(List.map S.elements [S.union a b; S.inter a b; S.diff a b; S.map (fun x -> x / 4) a],
 S.subset (S.inter a b) a, S.subset a b, S.disjoint a b, S.disjoint (S.diff a b) b, S.compare a b, S.equal a a);;
(*** searches in a set ***)
let module S = Set.Make (struct type t = string let compare a b = compare (String.lowercase_ascii a) (String.lowercase_ascii b) end) in
let s = S.(empty |> add "Pear" |> add "apple" |> add "PEAR" |> add "Fig") in
let below, at, above = S.split "fig" s in
(S.find "pear" s, S.min_elt s, S.max_elt_opt s, S.elements below, at, S.to_list above, List.of_seq (S.to_seq_from "b" s),
 List.of_seq (S.to_rev_seq s), S.find_last (fun x -> String.lowercase_ascii x < "g") s);;
(*** random operations on sets ***)
let module S = Set.Make (Int) in
Random.init 5;
let random () = S.of_seq (List.to_seq (List.init (Random.int 200) (fun _ -> Random.int 300))) in
let s = ref S.empty and sum = ref 0 in
for _ = 1 to 300 do
  let other = random () in
  s := (match Random.int 5 with 0 | 1 -> S.union !s other | 2 -> S.diff !s other | 3 -> S.fold S.remove other !s
        | _ -> fst (S.partition (fun x -> x mod 7 > 0) !s));
  sum := S.fold (fun x h -> (h * 31 + x) land 0xffffff) !s !sum
done;
!sum;;
(*** sets of sets ***)
let module S = Set.Make (Int) in
let module SS = Set.Make (S) in
let power s = S.fold (fun x all -> SS.union all (SS.map (S.add x) all)) s (SS.singleton S.empty) in
List.map S.elements (SS.elements (power (S.of_list [1; 2; 3])));;
(*** shortest paths ***)
let module Q = Set.Make (struct type t = int * string let compare = compare end) in
let module M = Map.Make (String) in
let edges = M.of_list [("a", [("b", 4); ("c", 1)]); ("c", [("b", 2); ("d", 7)]); ("b", [("d", 1)]); ("d", [])] in
let rec go queue best = match Q.min_elt_opt queue with
  | None -> best
  | Some ((d, v) as first) when M.mem v best -> go (Q.remove first queue) best
  | Some (d, v) -> go (List.fold_left (fun q (w, c) -> Q.add (d + c, w) q) queue (M.find v edges)) (M.add v d best) in
M.bindings (go (Q.singleton (0, "a")) M.empty);;
(*** the order of a table ***)
let module H = Hashtbl.Make (struct type t = int let equal a b = a mod 100 = b mod 100 let hash a = a mod 100 * 7 end) in
let t = H.create 1 in
for i = 0 to 69 do H.replace t (i * 13) i done;
H.add t 113 0; H.replace t 126 1; H.remove t 39;
(H.length t, H.find_all t 13, H.mem t 139, H.stats t, List.of_seq (Seq.take 20 (H.to_seq_keys t)));;
(*** maps of different keys do not mix ***)
let module A = Map.Make (Int) in let module B = Map.Make (Int) in A.cardinal (B.singleton 1 1);;
let module A = Map.Make (Int) in let module B = Map.Make (struct include Int end) in A.cardinal (B.singleton 1 1);;
let module A = Map.Make (struct type t = int end) in 1;;
let module A = Set.Make (struct type t = int let compare = ( < ) end) in 1;;
(*** Map.S as a parameter ***)
module Count (M : Map.S) = struct
  let of_list keys = List.fold_left (fun m k -> M.add k (1 + Option.value (M.find_opt k m) ~default:0) m) M.empty keys
end;;
let module M = Map.Make (Int) in let module C = Count (M) in M.bindings (C.of_list [1; 0; 1]);;
let module S : Set.S with type elt = char = Set.Make (Char) in S.(elements (of_seq (String.to_seq "hello")));;
(*** a set with more functions ***)
let module Names = struct
  include Set.Make (String)
  let show s = "{" ^ String.concat ", " (elements s) ^ "}"
end in
Names.(show (of_list ["b"; "a"]));;
module type INDEX = sig val build : string list -> int Map.Make(String).t end;;
(*** keys of a variant ***)
type suit = Clubs | Hearts | Other of string;;
module Suit = struct type t = suit let compare = compare end;;
let module M = Map.Make (Suit) in M.(bindings (add Hearts 1 (add (Other "x") 2 (singleton Clubs 3))));;
