let module M = Map.Make (Int) in
let a = M.of_list (List.init 20 (fun i -> (i * 2, i))) and b = M.of_list (List.init 9 (fun i -> (i * 3, -i))) in
(M.bindings (M.union (fun k x y -> if k = 6 then None else Some (x * y)) a b),
 M.bindings (M.merge (fun _ x y -> match (x, y) with Some _, None -> None | _ -> Some (x, y)) a b));;

let module M = Map.Make (Int) in
let m = M.of_list (List.init 12 (fun i -> (i * 7 mod 12, i))) in
let see k _ = print_int k; print_char ' '; k mod 3 = 0 in
ignore (M.filter see m); ignore (M.partition see m); ignore (M.mapi see m); ignore (M.exists (fun k v -> see k v && false) m);
ignore (M.for_all (fun k v -> see k v || true) m); ignore (M.filter_map (fun k v -> Some (see k v)) m);
M.fold (fun k _ l -> k :: l) m [];;

let module S = Set.Make (Int) in
let a = S.of_list (List.init 15 (fun i -> i * 2)) and b = S.of_list (List.init 10 (fun i -> i * 3)) in
(List.map S.elements [S.union a b; S.inter a b; S.diff a b; S.map (fun x -> x / 4) a],
 S.subset (S.inter a b) a, S.subset a b, S.disjoint a b, S.disjoint (S.diff a b) b, S.compare a b, S.equal a a);;

let module S = Set.Make (Int) in
let module SS = Set.Make (S) in
let power s = S.fold (fun x all -> SS.union all (SS.map (S.add x) all)) s (SS.singleton S.empty) in
List.map S.elements (SS.elements (power (S.of_list [1; 2; 3])));;

let module H = Hashtbl.Make (struct type t = int let equal a b = a mod 100 = b mod 100 let hash a = a mod 100 * 7 end) in
let t = H.create 1 in
for i = 0 to 69 do H.replace t (i * 13) i done;
H.add t 113 0; H.replace t 126 1; H.remove t 39;
(H.length t, H.find_all t 13, H.mem t 139, H.stats t, List.of_seq (Seq.take 20 (H.to_seq_keys t)));;

let module M = Map.Make (Int) in
let module S = Set.Make (Int) in
let m = M.of_list [(1, 1); (2, 2)] and s = S.of_list [1; 2; 3] in
[M.add 1 1 m == m; M.remove 7 m == m; M.filter (fun _ _ -> true) m == m; M.update 1 Fun.id m == m; S.add 2 s == s;
 S.remove 9 s == s; S.map Fun.id s == s; S.filter (fun _ -> true) s == s; S.filter_map Option.some s == s];;

(* stdout {|
- : (Int.t * int) list * (Int.t * (int option * int option)) list =
([(0, 0); (2, 1); (3, -1); (4, 2); (8, 4); (9, -3); (10, 5); (12, -24);
  (14, 7); (15, -5); (16, 8); (18, -54); (20, 10); (21, -7); (22, 11);
  (24, -96); (26, 13); (28, 14); (30, 15); (32, 16); (34, 17); (36, 18);
  (38, 19)],
 [(0, (Some 0, Some 0)); (3, (None, Some (-1))); (6, (Some 3, Some (-2)));
  (9, (None, Some (-3))); (12, (Some 6, Some (-4))); (15, (None, Some (-5)));
  (18, (Some 9, Some (-6))); (21, (None, Some (-7)));
  (24, (Some 12, Some (-8)))])
0 1 2 3 4 5 6 7 8 9 10 11 0 1 2 3 4 5 6 7 8 9 10 11 0 1 2 3 4 5 6 7 8 9 10 11 2 0 1 7 4 3 6 5 9 8 11 10 2 0 1 7 4 3 6 5 9 8 11 10 0 1 2 3 4 5 6 7 8 9 10 11 - : Int.t list = [11; 10; 9; 8; 7; 6; 5; 4; 3; 2; 1; 0]
- : Int.t list list * bool * bool * bool * bool * int * bool =
([[0; 2; 3; 4; 6; 8; 9; 10; 12; 14; 15; 16; 18; 20; 21; 22; 24; 26; 27; 28];
  [0; 6; 12; 18; 24]; [2; 4; 8; 10; 14; 16; 20; 22; 26; 28];
  [0; 1; 2; 3; 4; 5; 6; 7]],
 true, false, false, true, -1, true)
- : Int.t list list = [[]; [1]; [1; 2]; [1; 2; 3]; [1; 3]; [2]; [2; 3]; [3]]
- : int * int list * bool * Hashtbl.statistics * int list =
(70, [0; 1], false,
 {Hashtbl.num_bindings = 70; num_buckets = 64; max_bucket_length = 3;
  bucket_histogram = [|12; 35; 16; 1|]},
 [364; 0; 455; 546; 637; 728; 819; 65; 156; 247; 338; 793; 429; 884; 520;
  611; 702; 494; 130; 585])
- : bool list = [true; true; true; true; true; true; true; true; true]
|} *)
