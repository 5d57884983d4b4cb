(* Hash tables with chained buckets. Sizes and the order within a bucket are OCaml's, so traversals agree with it. *)

type ('a, 'b) entry = { mutable key : 'a; mutable data : 'b } [@@abstract]

type ('a, 'b) t = { mutable size : int; mutable buckets : ('a, 'b) entry list array; first_capacity : int }
[@@abstract]

(** A hash of a value's first few parts. Equal values hash alike. *)
let hash = hash_value

(** A hash that also depends on a seed. *)
let seeded_hash seed x = hash_with 10 100 seed x

(** hash_param leaves parts x hashes so many numbers and strings, among so many parts; hash has 10 and 100. *)
let hash_param leaves parts x = hash_with leaves parts 0 x

(** As hash_param, with a seed after the two limits. *)
let seeded_hash_param = hash_with

(** An empty table. It grows as needed, so the size is only a hint. *)
let create ?random:(_ : bool option) size =
  let rec round_up capacity = if capacity >= min size 0x100_0000 then capacity else round_up (2 * capacity) in
  { size = 0; buckets = Array.make (round_up 16) []; first_capacity = round_up 16 }

(** The number of bindings, hidden ones included. *)
let length table = table.size

(** Removes every binding. *)
let clear table =
  table.size <- 0;
  Array.fill table.buckets 0 (Array.length table.buckets) []

(** Removes every binding, and shrinks the table. *)
let reset table =
  table.size <- 0;
  table.buckets <- Array.make table.first_capacity []

(** A new table with the same bindings. *)
let copy table = { table with buckets = Array.map (List.map (fun { key; data } -> { key; data })) table.buckets }

let slot buckets key = hash_value key land (Array.length buckets - 1) [@@private]

(* The bucket from the entry of that key on. *)
let rec seek key = function entry :: rest when compare entry.key key <> 0 -> seek key rest | found -> found [@@private]

let grow hash table =
  let larger = Array.make (2 * Array.length table.buckets) [] in
  let rec move = function
    | [] -> ()
    | entry :: rest ->
        let i = hash entry.key land (Array.length larger - 1) in
        larger.(i) <- entry :: larger.(i);
        move rest
  in
  Array.iter (fun bucket -> move (List.rev bucket)) table.buckets;
  table.buckets <- larger
[@@private]

let insert hash table i key data =
  table.buckets.(i) <- { key; data } :: table.buckets.(i);
  table.size <- table.size + 1;
  if table.size > 2 * Array.length table.buckets then grow hash table
[@@private]

(** Binds a key, hiding any earlier binding until this one is removed. *)
let add table key data = insert hash_value table (slot table.buckets key) key data

(** Binds a key, in place of its current binding if it has one. *)
let replace table key data =
  let i = slot table.buckets key in
  match seek key table.buckets.(i) with entry :: _ -> entry.data <- data | [] -> insert hash_value table i key data

(** The current binding of a key, or raises Not_found. *)
let find table key =
  match seek key table.buckets.(slot table.buckets key) with entry :: _ -> entry.data | [] -> raise Not_found

(** The current binding of a key, if it has one. *)
let find_opt table key =
  match seek key table.buckets.(slot table.buckets key) with entry :: _ -> Some entry.data | [] -> None

(** Whether a key is bound. *)
let mem table key = match seek key table.buckets.(slot table.buckets key) with _ :: _ -> true | [] -> false

(** Every binding of a key, the newest first. *)
let find_all table key =
  table.buckets.(slot table.buckets key)
  |> List.filter_map (fun entry -> if compare entry.key key = 0 then Some entry.data else None)

(* Takes out the first entry of `found`, which is a tail of bucket i. *)
let unlink table i found =
  let rec search before = function
    | [] -> ()
    | entry :: rest as here when here != found -> search (entry :: before) rest
    | _ :: rest ->
        table.buckets.(i) <- List.rev_append before rest;
        table.size <- table.size - 1
  in
  if found != [] then search [] table.buckets.(i)
[@@private]

(** Removes the current binding of a key, uncovering any earlier one. *)
let remove table key =
  let i = slot table.buckets key in
  unlink table i (seek key table.buckets.(i))

(** Calls a function on each key and value. *)
let iter f table = Array.iter (List.iter (fun entry -> f entry.key entry.data)) table.buckets

(** fold f table a gives f key value (... (f key value a)). *)
let fold f table (total : 'acc) =
  Array.fold_left (List.fold_left (fun total entry -> f entry.key entry.data total)) total table.buckets

(** Replaces each value with the contents of the Some that a function gives, and removes the binding on None. *)
let filter_map_inplace f table =
  let update entry = match f entry.key entry.data with Some data -> entry.data <- data; true | None -> false in
  let update_bucket bucket =
    let kept = List.filter update bucket in
    table.size <- table.size - List.length bucket + List.length kept;
    kept
  in
  Array.map_inplace update_bucket table.buckets

(** The keys and values as a sequence. *)
let to_seq table =
  Array.to_seq table.buckets |> Seq.concat_map List.to_seq |> Seq.map (fun entry -> (entry.key, entry.data))

(** The keys as a sequence. *)
let to_seq_keys table = Seq.map fst (to_seq table)

(** The values as a sequence. *)
let to_seq_values table = Seq.map snd (to_seq table)

(** Calls add for each pair of a sequence. *)
let add_seq table pairs = Seq.iter (fun (key, data) -> add table key data) pairs

(** Calls replace for each pair of a sequence. *)
let replace_seq table pairs = Seq.iter (fun (key, data) -> replace table key data) pairs

(** A table of the pairs of a sequence; of those with one key, the last counts. *)
let of_seq pairs =
  let table = create 16 in
  replace_seq table pairs;
  table
