(* The passes of Stockham's algorithm, which needs no reordering at its end.

   Before a pass, each line holds finished transforms of length `span`; the pass joins `radix` of them into one. With
   the axes that follow the transformed one, such a transform is a run of span * inner elements. The pass reads
   (outer, radix, groups, run) and writes (outer, groups, radix, run), and a thread does one place of one group.

   `get i` and `put i z` are kernel code for the elements of the source and of the target. *)

(* Where butterfly j of `count` finds input r, and leaves output q; and its place in a finished transform. *)
let layout ~radix ~span (length, inner) =
  let gap = length / radix * inner and run = Parallel.constant_if_one (span * inner) in
  let inner = Parallel.constant_if_one inner and radix = Parallel.constant radix in
  ( Parallel.code (fun j r -> j / gap * radix () * gap + j mod gap + r * gap),
    Parallel.code (fun j q -> j / run () * radix () * run () + j mod run () + q * run ()),
    Parallel.code (fun j -> j mod run () / inner ()) )
[@@private]

let single_pass kind (outer, length, inner) ~radix ~span get put =
  let input, output, place = layout ~radix ~span (length, inner) in
  let twiddle = twiddle kind (radix, span) and butterfly = butterfly kind radix in
  let%kernel fft_pass () =
    let j = get_global_id 0 in
    let k = place j in
    butterfly (fun r -> twiddle r k (get (input j r))) (fun q z -> put (output j q) z)
  in
  fft_pass ~threads:(outer * (length / radix) * inner) ()
[@@private]

(* Two passes of radix 16, with the same arithmetic, that meet in shared memory. A GPU is bound by its memory, so this
   halves its time. A block does as many neighbouring butterflies of 256 elements as 32 KiB hold. *)
let double_pass kind (outer, length, inner) ~span get put =
  let input, output, place = layout ~radix:256 ~span (length, inner) and butterfly = butterfly kind 16 in
  let first_twiddle = twiddle kind (16, span) and second_twiddle = twiddle kind (16, 16 * span) in
  let count = outer * (length / 256) * inner and columns = 128 / Parallel.element_size kind in
  let is_dense = Parallel.constant (if span * inner = 1 then 1 else 0) in
  let%kernel fft_passes () =
    let columns = get_local_size 0 / 16 and t = get_local_id 0 in
    let%shared between = create_array (256 * columns) Shared in
    (* The exclusive ors keep the threads of a warp on different banks. *)
    let slot r q column = (16 * r + (q lxor (r land 1))) * columns + ((column lxor q) land (columns - 1)) in
    let butterfly_at column = columns * get_group_id 0 + column in
    let column = t mod columns and second_r = t / columns in
    let j = min (butterfly_at column) (count - 1) in
    butterfly
      (fun r -> first_twiddle r (place j) (get (input j (16 * r + second_r))))
      (fun q z -> between.(slot second_r q column) <- z);
    barrier ();
    (* Where a butterfly's outputs lie side by side, neighbouring threads take those, and not neighbouring
       butterflies. *)
    let column, first_q = if is_dense () = 1 then (t / 16, t mod 16) else (column, second_r) in
    let j = butterfly_at column in
    if j < count then
      butterfly
        (fun r -> second_twiddle r (first_q * span + place j) between.(slot r first_q column))
        (fun q z -> put (output j (16 * q + first_q)) z)
  in
  fft_passes ~grid:(Parallel.chunks count columns) ~block:(16 * columns) ()
[@@private]
