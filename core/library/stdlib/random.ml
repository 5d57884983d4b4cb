(* Pseudo-random numbers on the host. A seed gives the same numbers as in OCaml 5. *)

module State = struct
  type t = { mutable generator : string } [@@abstract]

  (** A generator of its own, from a seed. *)
  let make seed = { generator = seeded seed }

  (** A generator of its own, seeded by the system. *)
  let make_self_init () = make [| entropy (); entropy () |]

  (** A generator that will give the same numbers. *)
  let copy state = { generator = state.generator ^ "" }

  (** As Random.bits. *)
  let bits state = draw_below state.generator 30 0 0x4000_0000

  (** As Random.bits32. *)
  let bits32 state = Int64.to_int32 (draw_bits state.generator)

  (** As Random.bits64. *)
  let bits64 state = draw_bits state.generator

  (** As Random.int. *)
  let int state bound =
    if bound <= 0 || bound > 0x3FFF_FFFF then invalid_arg "Random.int" else draw_below state.generator 30 0 bound

  (** As Random.full_int. *)
  let full_int state bound =
    if bound <= 0 then invalid_arg "Random.full_int";
    draw_below state.generator (if bound <= 0x3FFF_FFFF then 30 else if bound <= 0x7FFF_FFFF then 31 else 62) 0 bound

  (** As Random.int_in_range. *)
  let int_in_range state ~min ~max =
    if min > max then invalid_arg "Random.int_in_range";
    (* The bounds' width decides how many bits are drawn, as it does in OCaml. *)
    let fits bits = min asr (bits - 1) >= -1 && max asr (bits - 1) <= 0 in
    let bits = if fits 31 then 31 else if fits 32 then 32 else 63 and span = max - min + 1 in
    let rec until_inside () =
      let n = (Int64.to_int (bits64 state) lsl (63 - bits)) asr (63 - bits) in
      if min <= n && n <= max then n else until_inside ()
    in
    if span > 0 && span lsr (bits - 1) = 0 then min + draw_below state.generator (bits - 1) 0 span else until_inside ()

  (** As Random.int32. *)
  let int32 state bound = if bound <= 0l then invalid_arg "Random.int32" else draw_below state.generator 31 1 bound

  (** As Random.int64. *)
  let int64 state bound = if bound <= 0L then invalid_arg "Random.int64" else draw_below state.generator 63 1 bound

  (* [below] draws under a bound, and [any] from the whole type, for a span that no positive bound can give. *)
  let in_range ~below ~any min max =
    let span = Int64.succ (Int64.sub max min) in
    let rec until_inside () = match any () with n when min <= n && n <= max -> n | _ -> until_inside () in
    match below span with Some n -> Int64.add min n | None -> until_inside ()
  [@@private]

  (** As Random.int32_in_range. *)
  let int32_in_range state ~min ~max =
    if min > max then invalid_arg "Random.int32_in_range";
    let below span = if span > 0x7FFF_FFFFL then None else Some (Int64.of_int32 (int32 state (Int64.to_int32 span))) in
    let any () = Int64.of_int32 (bits32 state) in
    Int64.to_int32 (in_range ~below ~any (Int64.of_int32 min) (Int64.of_int32 max))

  (** As Random.int64_in_range. *)
  let int64_in_range state ~min ~max =
    if min > max then invalid_arg "Random.int64_in_range";
    let below span = if span <= 0L then None else Some (int64 state span) in
    in_range ~below ~any:(fun () -> bits64 state) min max

  (** A new generator, seeded by four draws from this one. *)
  let split state = { generator = split_generator state.generator }

  (** Its state, as of_binary_string reads it. *)
  let to_binary_string state = "lxm1:" ^ state.generator

  (** The generator that to_binary_string saved, or raises Failure. *)
  let of_binary_string text =
    let generator = try substring text 5 32 with Invalid_argument _ -> "" in
    if generator <> "" && text = to_binary_string { generator } then { generator }
    else failwith "Random.State.of_binary_string: the text is no saved state"

  (** As Random.float. *)
  let float state bound = draw_fraction state.generator *. bound

  (** As Random.bool. *)
  let bool state = draw_bits state.generator < 0L
end

let current = State.make [| 314159265 |] [@@private]

(** A copy of the shared generator. *)
let get_state () = State.copy current

(** Makes the shared generator go on from a saved state. *)
let set_state state = current.State.generator <- (State.copy state).State.generator

(** Seeds the shared generator with several ints. *)
let full_init seed = set_state (State.make seed)

(** Seeds the shared generator: one seed always gives the same numbers. *)
let init seed = full_init [| seed |]

(** Seeds the shared generator differently in each run. *)
let self_init () = set_state (State.make_self_init ())

(** 30 random bits. *)
let bits () = State.bits current

(** 32 random bits. *)
let bits32 () = State.bits32 current

(** 64 random bits. *)
let bits64 () = State.bits64 current

(** From 0 up to, but without, a bound below 2^30. *)
let int bound = State.int current bound

(** From 0 up to, but without, any positive bound. *)
let full_int bound = State.full_int current bound

(** From min to max, both included. *)
let int_in_range ~min ~max = State.int_in_range current ~min ~max

(** From 0 up to, but without, a bound. *)
let int32 bound = State.int32 current bound

(** From 0 up to, but without, a bound. *)
let int64 bound = State.int64 current bound

(** Between 0 and a bound. Kernels use Rand.uniform. *)
let float bound = State.float current bound

(** True or false, each as likely. *)
let bool () = State.bool current

(** From min to max, both included. *)
let int32_in_range ~min ~max = State.int32_in_range current ~min ~max

(** From min to max, both included. *)
let int64_in_range ~min ~max = State.int64_in_range current ~min ~max

(** A new generator, seeded by four draws from the shared one. *)
let split () = State.split current
