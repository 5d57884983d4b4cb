(* The functions of Parallel that give each element a thread, and what the module's other files share. *)

(* A function that only the kernel's rules apply to. *)
let code (f : 'code) : 'a = cast f [@@private]

let holds (kind : 'b kind) (v : 'a vector) = Vector.kind v = cast kind [@@private]

(* Two ways to a new vector, of which the next launch writes every element. *)
let like kind v = unfilled (Vector.reshape (Vector.create kind (Vector.length v)) (Vector.shape v)) [@@private]
let fresh kind (n : int) = unfilled (Vector.create kind n) [@@private]

let chunks n size = (n + size - 1) / size [@@private]

let show_shape v = String.concat ", " (List.map string_of_int (Vector.shape v)) [@@private]

(* Two vectors are paired element by element if they have one shape, or one length and one of them is flat. *)
let check_pair name first_name first second_name second =
  let is_flat v = List.length (Vector.shape v) = 1 in
  if Vector.length first <> Vector.length second then
    invalid_arg
      (Printf.sprintf "Parallel.%s: %s has %d elements, but %s has %d" name first_name (Vector.length first)
         second_name (Vector.length second));
  if Vector.shape first <> Vector.shape second && not (is_flat first || is_flat second) then
    invalid_arg
      (Printf.sprintf "Parallel.%s: %s has the shape (%s), but %s has (%s); Vector.reshape gives another" name
         first_name (show_shape first) second_name (show_shape second))
[@@private]

let check_kinds name first second =
  if Vector.kind first <> Vector.kind second then
    invalid_arg (Printf.sprintf "Parallel.%s: the two vectors must be of one kind; Parallel.map_to converts" name)
[@@private]

let check_numbers name v =
  if not (holds_numbers v) then
    invalid_arg (Printf.sprintf "Parallel.%s needs a vector of numbers, not of records or variants" name)
[@@private]

let zero_of name (v : 'a vector) : 'a =
  check_numbers name v;
  Vector.get (Vector.create (Vector.kind v) 1) 0
[@@private]

(** A new vector of that kind and size, whose element at the flat index i is f i. *)
let init (kind : 'a kind) (size : 'size) (f : 'code) : 'a vector =
  let result = unfilled (Vector.create kind size) in
  let%kernel init result = let i = get_global_id 0 in result.(i) <- f i in
  init ~threads:(Vector.length result) result;
  result

(** f of each element, in a new vector of the given kind and v's shape. *)
let map_to (kind : 'b kind) (f : 'code) (v : 'a vector) : 'b vector =
  let result = like kind v in
  let%kernel map v result = let i = get_global_id 0 in result.(i) <- f v.(i) in
  map ~threads:(Vector.length v) v result;
  result

(** f of each element, in a new vector of v's kind and shape. *)
let map (f : 'code) (v : 'a vector) : 'a vector = map_to (Vector.kind v) f v

(** f i v.(i) for each flat index i, in a new vector of v's kind and shape. *)
let mapi (f : 'code) (v : 'a vector) : 'a vector =
  let result = like (Vector.kind v) v in
  let%kernel mapi v result = let i = get_global_id 0 in result.(i) <- f i v.(i) in
  mapi ~threads:(Vector.length v) v result;
  result

(** f x.(i) y.(i) for each i, in a new vector of x's kind and shape. The two have one shape, or one is flat. *)
let map2 (f : 'code) (x : 'a vector) (y : 'b vector) : 'a vector =
  check_pair "map2" "the first vector" x "the second" y;
  let result = like (Vector.kind x) x in
  let%kernel map2 x y result = let i = get_global_id 0 in result.(i) <- f x.(i) y.(i) in
  map2 ~threads:(Vector.length x) x y result;
  result

(** v.(indices.(i)) for each i, in a new vector of the shape of indices. *)
let gather (v : 'a vector) (indices : int32 vector) : 'a vector =
  let result = like (Vector.kind v) indices in
  let%kernel gather source indices result = let i = get_global_id 0 in result.(i) <- source.(indices.(i)) in
  gather ~threads:(Vector.length indices) v indices result;
  result

(** A new vector like v that has v.(i) at indices.(i), and zeros wherever no index points. No two indices may be
    equal. *)
let scatter (v : 'a vector) (indices : int32 vector) : 'a vector =
  check_pair "scatter" "the vector" v "indices" indices;
  let result = Vector.reshape (Vector.create (Vector.kind v) (Vector.length v)) (Vector.shape v) in
  let%kernel scatter v indices result = let i = get_global_id 0 in result.(indices.(i)) <- v.(i) in
  scatter ~threads:(Vector.length v) v indices result;
  result

(** The product of a matrix of shape (m, k) and one of shape (k, n). Each element is summed in order. *)
let matmul (a : 'a vector) (b : 'a vector) : 'a vector =
  check_kinds "matmul" a b;
  match (Vector.shape a, Vector.shape b) with
  | [rows; depth], [inner; cols] when depth = inner ->
    let zero = zero_of "matmul" a and result = unfilled (Vector.create (Vector.kind a) (rows, cols)) in
    (* A thread keeps four rows of one column, so that each element of b that it loads is used four times. *)
    let%kernel matmul a b result =
      let col = get_global_id 0 and top = 4 * get_global_id 1 in
      let row k = min (top + k) (rows - 1) in
      let s0 = ref zero and s1 = ref zero and s2 = ref zero and s3 = ref zero in
      for k = 0 to depth - 1 do
        let x = b.(k * cols + col) in
        s0 := !s0 + a.(row 0 * depth + k) * x;
        s1 := !s1 + a.(row 1 * depth + k) * x;
        s2 := !s2 + a.(row 2 * depth + k) * x;
        s3 := !s3 + a.(row 3 * depth + k) * x
      done;
      let put k sum = if top + k < rows then result.((top + k) * cols + col) <- sum in
      put 0 !s0; put 1 !s1; put 2 !s2; put 3 !s3
    in
    matmul ~threads:(cols, chunks rows 4) ~block:(32, 8) a b result;
    result
  | _ ->
    invalid_arg
      (Printf.sprintf "Parallel.matmul needs the shapes (m, k) and (k, n), but these are (%s) and (%s)" (show_shape a)
         (show_shape b))
