(* A stable radix sort, from the lowest digit. Its result is the same whichever kind of pass makes it. *)

(* The bits of a key, and those from `shift` up in an order that is the keys' own. NaNs come last. *)
let radix_of name (keys : 'a vector) =
  check_numbers name keys;
  let digits32 = code (fun (key : int32) shift -> (key lxor Int32.min_int) lsr shift)
  and digits64 = code (fun (key : int64) shift -> Int64.to_int32 ((key lxor Int64.min_int) lsr shift)) in
  if holds Vector.uint8 keys then (8, digits32)
  else if holds Vector.int32 keys || is_narrow keys then (32, digits32)
  else if holds Vector.int64 keys then (64, digits64)
  else if holds Vector.float32 keys then
    ( 32,
      code (fun (x : float32) shift ->
          let bits = Int32.bits_of_float x in
          digits32 (if x <> x then Int32.max_int else if bits < 0 then -(bits land Int32.max_int) else bits) shift) )
  else
    ( 64,
      code (fun (x : float64) shift ->
          let bits = Int64.bits_of_float x in
          digits64 (if x <> x then Int64.max_int else if bits < 0 then -(bits land Int64.max_int) else bits) shift) )
[@@private]

(* A pass moves keys and their origins into order by the digit at `shift`. Each maker of one also gives the digit's
   width, and its own scratch vector. A short vector takes about a millisecond either way, so it goes by tiles
   everywhere, and the Interpreter can check and profile what a GPU would run. *)
let radix_sort name (keys : 'a vector) (origins : int32 vector) =
  let bits, digits_of = radix_of name keys and n = Vector.length keys in
  let suits_stretches = n > 8192 && not (Device.is_gpu (Device.get_default ())) in
  let width, pass, scratch = (if suits_stretches then pass_by_stretches else pass_by_tiles) n digits_of in
  let spare () = (fresh (Vector.kind keys) n, fresh Vector.int32 (Vector.length origins)) in
  let rec run shift source target other =
    pass shift source target;
    if shift + width < bits then run (shift + width) target other target
    else begin
      discard (fst other); discard (snd other); discard scratch;
      target
    end
  in
  run 0 (keys, origins) (spare ()) (spare ())
[@@private]

(** The numbers in ascending order, with any NaNs last. *)
let sort (v : 'a vector) : 'a vector = fst (radix_sort "sort" v (Vector.create Vector.int32 0))

let sort_with_origins name keys = radix_sort name keys (init Vector.int32 (Vector.length keys) (fun i -> i)) [@@private]

(** The flat indices that would sort the numbers. Equal ones keep their order. *)
let argsort (v : 'a vector) : int32 vector = snd (sort_with_origins "argsort" v)

(** The keys in ascending order, and the values in the same order. Equal keys keep theirs. *)
let sort_by_key (keys : 'a vector) (values : 'b vector) : 'a vector * 'b vector =
  check_pair "sort_by_key" "keys" keys "values" values;
  let sorted, origins = sort_with_origins "sort_by_key" keys in
  (sorted, gather values origins)
