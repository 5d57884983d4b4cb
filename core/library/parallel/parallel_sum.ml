(* Sums and extremes. These commute, so neighbouring threads can read neighbouring elements.

   Every sum has one tree. Its terms are cut into pieces of 4096, and each piece into 64 rows of 64. Each column is
   added up; those 64 sums are taken as 8 rows of 8, whose columns are added up; and then the last 8. The sums of the
   pieces are the terms of the next round. *)

(* A block of 64 threads does one piece of n terms. `add_term sum i` adds term i, and `put` takes the piece's sum. *)
let[@sarek.module] add_block n zero plus add_term put =
  let%shared parts = create_array 64 Shared in
  let t = get_local_id 0 and sum = ref zero in
  let start = 4096 * get_group_id 0 + t in
  if get_group_id 0 < n / 4096 then for row = 0 to 63 do sum := add_term !sum (start + 64 * row) done
  else begin
    let start = n - (n land 4095) + t and rows = (n land 4095) lsr 6 in
    for row = 0 to rows - 1 do sum := add_term !sum (start + 64 * row) done;
    if t < n land 63 then sum := add_term !sum (start + 64 * rows)
  end;
  parts.(t) <- !sum;
  barrier ();
  if t < 8 then begin
    for row = 1 to 7 do sum := plus !sum parts.(t + 8 * row) done;
    parts.(t) <- !sum
  end;
  barrier ();
  if t = 0 then begin
    for k = 1 to 7 do sum := plus !sum parts.(k) done;
    put !sum
  end
[@@private]

let[@sarek.module] put_in sums sum = sums.(get_group_id 0) <- sum [@@private]

let launch_blocks kind n (launch : int -> 'a vector -> unit) =
  let sums = scratch kind (chunks n 4096) in
  launch (Vector.length sums) sums;
  sums
[@@private]

(* `start` is kernel code that gives, from a round's terms, what each thread starts with. There is at least one term. *)
let rec add_up start plus (v : 'a vector) : 'a =
  let n = Vector.length v in
  if n = 1 then v.(0)
  else
    let%kernel sum v sums = add_block (Vector.length v) (start v) plus (fun sum i -> plus sum v.(i)) (put_in sums) in
    consume (add_up start plus) (launch_blocks (widened_kind v) n (fun grid sums -> sum ~grid ~block:64 v sums))
[@@private]

(* The sum of the n terms that `add_term sum i` adds, in that kind. *)
let sum_terms (kind : 'a kind) plus n add_term : 'a =
  let zero = zero_in kind in
  let%kernel sum sums = add_block n zero plus add_term (put_in sums) in
  if n = 0 then zero
  else consume (add_up (code (fun _ -> zero)) plus) (launch_blocks kind n (fun grid sums -> sum ~grid ~block:64 sums))
[@@private]

let sum_of_int64s n term = sum_terms Vector.int64 (code ( + )) n (code (fun sum i -> sum + term i)) [@@private]

(** The sum of the elements, by one tree on every device. Bytes do not wrap. *)
let sum (v : 'a vector) : 'a =
  check_numbers "sum" v;
  let zero = zero_in (Vector.kind v) and n = Vector.length v in
  if n = 0 then zero
  else if holds_ints v then cast (Int64.to_int (sum_of_int64s n (code (fun i -> Int64.of_int v.(i)))))
  else add_up (code (fun _ -> zero)) (plus_for v) v

(** The sum of x.(i) * y.(i), by one tree on every device. *)
let dot (x : 'a vector) (y : 'a vector) : 'a =
  check_pair "dot" "the first vector" x "the second" y;
  check_kinds "dot" x y;
  check_numbers "dot" x;
  let n = Vector.length x and plus_product = plus_product_for x in
  if holds_ints x then cast (Int64.to_int (sum_of_int64s n (code (fun i -> Int64.of_int x.(i) * Int64.of_int y.(i)))))
  else sum_terms (widened_kind x) (plus_for x) n (code (fun sum i -> plus_product sum x.(i) y.(i)))

(** The sum over the length, as a float; NaN for an empty vector. Integers are added up exactly. *)
let mean (v : 'a vector) : float =
  check_ordered "mean" v;
  let n = Vector.length v in
  let total =
    if holds_floats v then cast (sum v)
    else if holds Vector.int64 v then
      (* The halves are added up apart, so that neither sum can wrap. *)
      let high = sum_of_int64s n (code (fun i -> v.(i) asr 32))
      and low = sum_of_int64s n (code (fun i -> v.(i) land 0xffffffffL)) in
      let high = Int64.add high (Int64.shift_right low 32) and low = Int64.logand low 0xffffffffL in
      (Int64.to_float high *. 0x1p32) +. Int64.to_float low
    else if holds Vector.bool v then Int64.to_float (sum_of_int64s n (code (fun i -> if v.(i) then 1L else 0L)))
    else Int64.to_float (sum_of_int64s n (code (fun i -> Int64.of_int v.(i))))
  in
  if n = 0 then nan else total /. float n

let check_not_empty name v =
  if Vector.length v = 0 then invalid_arg (Printf.sprintf "Parallel.%s: the vector is empty" name)
[@@private]

(* Any element serves as the identity. A comparison picks the same one of 0.0 and -0.0 everywhere, as min does not. *)
let extreme name beats (v : 'a vector) : 'a =
  check_ordered name v;
  check_not_empty name v;
  let better = code (fun a b -> if beats b a || a <> a then b else a) in
  if Vector.length v = 1 then v.(0)
  else as_element v (widened_kind v) (add_up (code (fun terms -> terms.(0))) better v)
[@@private]

(** The least element. NaNs are passed over, unless there is nothing else. *)
let minimum (v : 'a vector) : 'a = extreme "minimum" (code ( < )) v

(** The greatest element. NaNs are passed over, unless there is nothing else. *)
let maximum (v : 'a vector) : 'a = extreme "maximum" (code ( > )) v

(* The rest makes the same sums of many lines at once. Its threads lie along the rows of `around_axis`, and
   `add_term sum i k` adds the term whose flat index is i, and whose index along the line is k. *)

(* The 64 column sums of each piece of each line, as (outer, pieces, 64, inner). A CPU fetches ahead along only so many
   streams of memory, so there a large matrix takes several launches, each of which goes on for eight more rows. *)
let sum_columns kind (outer, length, inner) add_term =
  let pieces = chunks length 4096 and zero = zero_in kind in
  let sums = scratch kind (outer * pieces * 64 * inner) in
  let at_once = if Device.lanes (Device.get_default ()) > 1 && inner >= 256 then 8 else 64 in
  let%kernel sum_columns (first_row : int32) sums =
    let x = get_global_id 0 and piece = get_global_id 1 in
    let first = 4096 * (piece mod pieces) and own = piece * 64 * inner + x in
    let start = (piece / pieces * length + first) * inner + x and count = min 4096 (length - first) in
    let sum = ref (if first_row > 0 then sums.(own) else zero) and rows = count asr 6 in
    let add_row row = sum := add_term !sum (start + 64 * row * inner) (first + 64 * row + x / inner) in
    for row = first_row to min (first_row + at_once) rows - 1 do add_row row done;
    if rows >= first_row && rows < first_row + at_once && x < (count land 63) * inner then add_row rows;
    sums.(own) <- !sum
  in
  for launch = 0 to chunks (min 64 (chunks length 64)) at_once - 1 do
    sum_columns ~threads:(64 * inner, outer * pieces) ~block:128 (launch * at_once) sums
  done;
  sums
[@@private]

(* A thread for each line, of at most 64 terms. *)
let sum_short_lines zero plus (length, inner) add_term sums =
  let stride = constant_if_one inner in
  let%kernel sum_lines sums =
    let line = get_global_id 0 and sum = ref zero in
    let start = line / stride () * length * stride () + line mod stride () in
    for column = 0 to min 7 (length - 1) do
      let part = ref zero in
      for row = 0 to (length - 1 - column) asr 3 do
        let k = 8 * row + column in
        part := plus !part (add_term zero (start + k * stride ()) k)
      done;
      sum := plus !sum !part
    done;
    sums.(line) <- !sum
  in
  sum_lines ~threads:(Vector.length sums) sums
[@@private]

(* For lines whose terms lie side by side; y picks the line. A CPU's core reads a third faster from four places than
   from one, so on Native a block adds up a line from each quarter of the matrix. That needs AVX-512's registers:
   with fewer, a gang takes only half of each row of 64 terms, which costs more than it gains. *)
let sum_long_lines zero plus (outer, length) add_term sums =
  let add_in = code (fun line sum k -> add_term sum (min line (outer - 1) * length + k) k)
  and put_in = code (fun line sum -> if line < outer then sums.(line * grid_dim_x + block_idx_x) <- sum) in
  if outer < 4 || length < 512 || Device.lanes (Device.get_default ()) < 16 then
    let%kernel sum_lines () = add_block length zero plus (add_in block_idx_y) (put_in block_idx_y) in
    sum_lines ~grid:(chunks length 4096, outer) ~block:64 ()
  else
    let%kernel sum_lines () =
      let line quarter = quarter * grid_dim_y + block_idx_y in
      let add quarter = add_in (line quarter) and put quarter = put_in (line quarter) in
      add_block length (zero, zero, zero, zero)
        (fun (a, b, c, d) (e, f, g, h) -> (plus a e, plus b f, plus c g, plus d h))
        (fun (a, b, c, d) k -> (add 0 a k, add 1 b k, add 2 c k, add 3 d k))
        (fun (a, b, c, d) -> put 0 a; put 1 b; put 2 c; put 3 d)
    in
    sum_lines ~grid:(chunks length 4096, chunks outer 4) ~block:64 ()
[@@private]

let rec sum_lines (outer, length, inner) add_term (result : 'a vector) =
  let kind = widened_kind result and plus = plus_for result in
  let zero = zero_in kind and terms_of v = code (fun sum i _ -> plus sum v.(i)) in
  if length <= 64 then sum_short_lines zero plus (length, inner) add_term result
  else begin
    let pieces = chunks length 4096 in
    let sums = if pieces = 1 then result else scratch kind (outer * pieces * inner) in
    if inner = 1 then sum_long_lines zero plus (outer, length) add_term sums
    else
      consume
        (fun columns -> sum_short_lines zero plus (64, inner) (terms_of columns) sums)
        (sum_columns kind (outer, length, inner) add_term);
    if pieces > 1 then consume (fun sums -> sum_lines (outer, pieces, inner) (terms_of sums) result) sums
  end
[@@private]

(** The sum of each line along that axis, by the tree of sum, in a vector of v's kind that lacks the axis. *)
let sum_axis ~axis (v : 'a vector) : 'a vector =
  check_numbers "sum_axis" v;
  let v, lines, shape = lines_along "sum_axis" axis v in
  let result = scratch_shaped (Vector.kind v) shape and plus = plus_for v in
  sum_lines lines (code (fun sum i _ -> plus sum v.(i))) result;
  keep result
