(* What the files of Parallel and Fft share: ways to build kernel code, to make results, and to check arguments. *)

(* A function that only the kernel's rules apply to. *)
let code (f : 'code) : 'a = cast f [@@private]

let unchanged x = x [@@private]

(* A captured int is a parameter of its kernel, but a captured function is inlined. So a kernel that calls `constant n`
   is compiled for that n, which may then size its arrays and unroll its loops. *)
let rec constant n =
  if n = 0 then fun () -> 0
  else
    let half = constant (n / 2) in
    if n land 1 = 0 then fun () -> 2 * half () else fun () -> (2 * half ()) + 1
[@@private]

(* For a stride: Native moves whole vectors only where it knows that the stride is 1. *)
let constant_if_one n = if n = 1 then constant 1 else fun () -> n [@@private]

(* Kernel code that calls `visit` on 0 to n - 1, as n copies of it, whatever the optimiser's budget. *)
let rec unrolled n =
  if n = 0 then fun (_ : int -> unit) -> ()
  else
    let before = unrolled (n - 1) and last = constant (n - 1) in
    fun visit -> before visit; visit (last ())
[@@private]

let chunks n size = (n + size - 1) / size [@@private]

(* For partial results, whose memory the next ones can then have. *)
let consume f v =
  let result = f v in
  discard v;
  result
[@@private]

let show_lengths lengths = String.concat ", " (List.map string_of_int lengths) [@@private]
let show_shape v = show_lengths (Vector.shape v) [@@private]

(* Two vectors are paired element by element if they have one shape, or one length and one of them is flat. *)
let can_pair first second =
  let length = List.fold_left ( * ) 1 in
  first = second || (length first = length second && (List.length first = 1 || List.length second = 1))
[@@private]

let check_pair name first_name first second_name second =
  if Vector.length first <> Vector.length second then
    invalid_arg
      (Printf.sprintf "Parallel.%s: %s has %d elements, but %s has %d; their shapes are (%s) and (%s)" name first_name
         (Vector.length first) second_name (Vector.length second) (show_shape first) (show_shape second));
  if not (can_pair (Vector.shape first) (Vector.shape second)) then
    invalid_arg
      (Printf.sprintf "Parallel.%s: %s has the shape (%s), but %s has (%s); Vector.reshape gives another" name
         first_name (show_shape first) second_name (show_shape second))
[@@private]

let check_kinds name first second =
  if not (holds (Vector.kind first) second) then
    invalid_arg (Printf.sprintf "Parallel.%s: the two vectors must be of one kind; Parallel.map_to converts" name)
[@@private]

(* Seen from one axis, row-major elements are `outer` slabs, each of `length` rows of `inner` elements. Gives those
   three numbers, and the shape without the axis. *)
let around_axis who axis v =
  let shape = Vector.shape v in
  if axis < 0 || axis >= List.length shape then
    invalid_arg
      (Printf.sprintf "%s: a vector of shape (%s) has no axis %d; axes count from 0" who (show_shape v) axis);
  let before = List.filteri (fun k _ -> k < axis) shape and after = List.filteri (fun k _ -> k > axis) shape in
  let product = List.fold_left ( * ) 1 in
  ((product before, List.nth shape axis, product after), match before @ after with [] -> [1] | rest -> rest)
[@@private]

(* The same for work on each line by itself, with the vector to read. A transposed matrix is read as it is stored. *)
let lines_along name axis v =
  let lines, shape = around_axis ("Parallel." ^ name) axis v in
  if List.length (Vector.shape v) = 2 && not (Vector.is_contiguous v) && Vector.is_contiguous (Vector.transpose v) then
    (Vector.transpose v, fst (around_axis name (1 - axis) (Vector.transpose v)), shape)
  else (v, lines, shape)
[@@private]

let written kind shape (write : 'a vector -> unit) =
  let result = scratch_shaped kind shape in
  write result;
  result
[@@private]

(* Has `write` fill a result of that kind and shape, which is `into` if there is one. Where `is_in_the_way into`,
   writing it could change elements that are still to be read, so the result goes through a new vector. *)
let write_result name into kind shape ~is_in_the_way (write : 'a vector -> unit) =
  match into with
  | None -> keep (written kind shape write)
  | Some into ->
    let refuse problem = invalid_arg (Printf.sprintf "Parallel.%s: ~into %s" name problem) in
    if not (can_pair shape (Vector.shape into)) then
      refuse (Printf.sprintf "has the shape (%s), but the result has (%s)" (show_shape into) (show_lengths shape));
    if not (holds kind into) then refuse "must be of the result's kind; Parallel.map_to converts";
    Vector.check_writable ("Parallel." ^ name) into;
    if is_in_the_way into then
      consume (fun result -> Vector.blit result 0 into 0 (Vector.length into)) (written kind shape write)
    else write into;
    into
[@@private]

(* A thread that reads v.(i) and then writes into.(i) harms no other if the two are one element. *)
let is_shifted v into = Vector.may_overlap v into && not (Vector.same_elements v into) [@@private]

(* For a kernel that reads each element many times. *)
let with_contiguous v f = if Vector.is_contiguous v then f v else consume f (Vector.copy v) [@@private]

(* Whether blocks should work on tiles in shared memory, as on a GPU. The Interpreter does, so that it checks and
   profiles what a GPU would run. A driver that runs on the CPU pays too much for its barriers. *)
let suits_tiles device = Device.is_gpu device || (Device.lanes device = 1 && Device.has_warps device) [@@private]
