(* A stable radix sort, from the lowest digit. Its result is the same whichever kind of pass makes it. *)

(* The bits of a key, and those from `shift` up in an order that is the keys' own. NaNs come last. *)
let radix_of name (keys : 'a vector) =
  check_ordered name keys;
  let digits32 = code (fun (key : int32) shift -> (key lxor Int32.min_int) lsr shift)
  and digits64 = code (fun (key : int64) shift -> Int64.to_int32 ((key lxor Int64.min_int) lsr shift)) in
  let size = element_size (Vector.kind keys) in
  if holds Vector.bool keys then (1, code (fun key _ -> if key then 1 else 0))
  else if holds_ints keys then
    let least = if holds Vector.int8 keys || holds Vector.int16 keys then -1 lsl ((8 * size) - 1) else 0 in
    (8 * size, code (fun key shift -> (Int32.of_int key - least) lsr shift))
  else if holds Vector.int32 keys then (32, digits32)
  else if holds Vector.int64 keys then (64, digits64)
  else if size <= 4 then (32, code (fun x shift -> digits32 (key_of_float32 x) shift))
  else (64, code (fun x shift -> digits64 (key_of_float64 x) shift))
[@@private]

(* A pass moves keys and their origins into order by the digit at `shift`. Each maker of one also gives the digit's
   width, and its own scratch vector. A short vector takes about a millisecond either way, so outside Native it goes as
   on a GPU, and the Interpreter can check and profile what a GPU would run. *)
let choose_pass keys ~has_origins =
  let device = Device.get_default () and n = Vector.length keys in
  if Device.lanes device > 1 || (n > 8192 && not (Device.is_gpu device)) then pass_by_stretches n
  else if Device.has_warps device then
    (* The largest tile whose keys and origins fit in shared memory, unless that would leave cores idle. *)
    let share = if n >= 4096 * Device.cores device then 64 / max 4 (element_size (widened_kind keys)) else 2 in
    pass_by_warps ~share ~has_origins n
  else pass_by_tiles n
[@@private]

let radix_sort (bits, digits_of) (keys : 'a vector) (origins : int32 vector) =
  let width, pass, counts = choose_pass keys ~has_origins:(Vector.length origins > 0) digits_of in
  let spare () = (scratch (Vector.kind keys) (Vector.length keys), scratch Vector.int32 (Vector.length origins)) in
  let rec run shift source target other =
    pass shift source target;
    if shift + width < bits then run (shift + width) target other target
    else begin
      discard (fst other); discard (snd other); discard counts;
      target
    end
  in
  run 0 (keys, origins) (spare ()) (spare ())
[@@private]

(** The numbers in ascending order, with any NaNs last. *)
let sort (v : 'a vector) : 'a vector =
  let radix = radix_of "sort" v and is_native = Device.lanes (Device.get_default ()) > 1 in
  if is_native && Vector.length v > 0 && fst radix >= 32 && not (holds_ints v) && has_vqsort () then
    keep (sort_by_merging v)
  else keep (fst (radix_sort radix v (Vector.create Vector.int32 0)))

let sort_with_origins radix keys =
  consume (radix_sort radix keys) (tabulate Vector.int32 (Vector.length keys) (code unchanged))
[@@private]

(** The flat indices that would sort the numbers. Equal ones keep their order. *)
let argsort (v : 'a vector) : int32 vector =
  let sorted, origins = sort_with_origins (radix_of "argsort" v) v in
  discard sorted;
  keep origins

(** The keys in ascending order, and the values in the same order. Equal keys keep theirs. *)
let sort_by_key (keys : 'a vector) (values : 'b vector) : 'a vector * 'b vector =
  check_pair "sort_by_key" "keys" keys "values" values;
  let sorted, origins = sort_with_origins (radix_of "sort_by_key" keys) keys in
  (keep sorted, consume (gather values) origins)
