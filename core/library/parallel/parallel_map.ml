(* The functions of Parallel that give each element a thread. *)

let tabulate (kind : 'a kind) (size : 'size) (f : 'code) : 'a vector =
  let result = scratch kind size in
  let adapt widens store =
    let of_index = index_argument widens in
    code (fun i -> pragma ["sarek.wide_int"] (store (f (of_index i))))
  in
  with_uint32 (is_uint32 result) kind f adapt (fun f ->
      let%kernel init result = let i = get_global_id 0 in result.(i) <- f i in
      init ~threads:(Vector.length result) result);
  result
[@@private]

(** A new vector of that kind and size, whose element at the flat index i is f i. *)
let init (kind : 'a kind) (size : 'size) (f : 'code) : 'a vector =
  keep (tabulate kind size f)

let write_map (f : 'code) v result =
  with_uint32_of v (Vector.kind result) f (fun f ->
      let%kernel map v result = let i = get_global_id 0 in result.(i) <- f v.(i) in
      map ~threads:(Vector.length v) v result)
[@@private]

(** f of each element, in a new vector of the given kind and v's shape. *)
let map_to (kind : 'b kind) (f : 'code) (v : 'a vector) : 'b vector =
  let result = scratch_like kind v in
  write_map f v result;
  keep result

(** f of each element, in a new vector of v's kind and shape, or in into, which may be v. *)
let map ?into (f : 'code) (v : 'a vector) : 'a vector =
  match into with
  | None -> map_to (Vector.kind v) f v
  | Some _ -> write_result "map" into (Vector.kind v) (Vector.shape v) ~is_in_the_way:(is_shifted v) (write_map f v)

(** f i v.(i) for each flat index i, in a new vector of v's kind and shape, or in into, which may be v. *)
let mapi ?into (f : 'code) (v : 'a vector) : 'a vector =
  let adapt widens store =
    let of_index = index_argument widens and of_v = argument widens v in
    code (fun i x -> pragma ["sarek.wide_int"] (store (f (of_index i) (of_v x))))
  in
  write_result "mapi" into (Vector.kind v) (Vector.shape v) ~is_in_the_way:(is_shifted v) (fun result ->
      with_uint32 (is_uint32 v) (Vector.kind v) f adapt (fun f ->
          let%kernel mapi v result = let i = get_global_id 0 in result.(i) <- f i v.(i) in
          mapi ~threads:(Vector.length v) v result))

(** f x.(i) y.(i) for each i, in a new vector of x's kind and shape, or in into, which may be x or y. The two have one
    shape, or one is flat. *)
let map2 ?into (f : 'code) (x : 'a vector) (y : 'b vector) : 'a vector =
  check_pair "map2" "the first vector" x "the second" y;
  let adapt widens store =
    let of_x = argument widens x and of_y = argument widens y in
    code (fun a b -> pragma ["sarek.wide_int"] (store (f (of_x a) (of_y b))))
  in
  let is_in_the_way into = is_shifted x into || is_shifted y into in
  write_result "map2" into (Vector.kind x) (Vector.shape x) ~is_in_the_way (fun result ->
      with_uint32 (is_uint32 x || is_uint32 y) (Vector.kind x) f adapt (fun f ->
          let%kernel map2 x y result = let i = get_global_id 0 in result.(i) <- f x.(i) y.(i) in
          map2 ~threads:(Vector.length x) x y result))

(** f x.(i) y.(i) z.(i) for each i, as map2 is for two vectors. *)
let map3 ?into (f : 'code) (x : 'a vector) (y : 'b vector) (z : 'c vector) : 'a vector =
  check_pair "map3" "the first vector" x "the second" y;
  check_pair "map3" "the first vector" x "the third" z;
  check_pair "map3" "the second vector" y "the third" z;
  let adapt widens store =
    let of_x = argument widens x and of_y = argument widens y and of_z = argument widens z in
    code (fun a b c -> pragma ["sarek.wide_int"] (store (f (of_x a) (of_y b) (of_z c))))
  in
  let is_in_the_way into = is_shifted x into || is_shifted y into || is_shifted z into in
  write_result "map3" into (Vector.kind x) (Vector.shape x) ~is_in_the_way (fun result ->
      with_uint32 (is_uint32 x || is_uint32 y || is_uint32 z) (Vector.kind x) f adapt (fun f ->
          let%kernel map3 x y z result = let i = get_global_id 0 in result.(i) <- f x.(i) y.(i) z.(i) in
          map3 ~threads:(Vector.length x) x y z result))

(** v.(indices.(i)) for each i, in a new vector of the shape of indices. *)
let gather (v : 'a vector) (indices : int32 vector) : 'a vector =
  let result = scratch_like (Vector.kind v) indices in
  let%kernel gather source indices result = let i = get_global_id 0 in result.(i) <- source.(indices.(i)) in
  gather ~threads:(Vector.length indices) v indices result;
  keep result

(** A new vector like v that has v.(i) at indices.(i), and zeros wherever no index points. No two indices may be
    equal. *)
let scatter (v : 'a vector) (indices : int32 vector) : 'a vector =
  check_pair "scatter" "the vector" v "indices" indices;
  let result = Vector.reshape (Vector.create (Vector.kind v) (Vector.length v)) (Vector.shape v) in
  let%kernel scatter v indices result = let i = get_global_id 0 in result.(indices.(i)) <- v.(i) in
  scatter ~threads:(Vector.length v) v indices result;
  result
