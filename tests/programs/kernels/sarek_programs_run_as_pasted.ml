(* The usual first line of a Sarek program keeps float32 at 32 bits, in records too. *)
type float32 = float
type inner = { level : float32 } [@@sarek.type]
type cell = { heat : float32; inner : inner } [@@sarek.type]

let cells : cell Vector.t = Vector.create_custom cell_custom 2

(* Fields of elements are stored into without being mutable. *)
let%kernel warm (v : cell vector) (amount : float32) =
  v.(global_idx_x).heat <- v.(global_idx_x).heat +. amount;
  v.(global_idx_x).inner.level <- 2.0

let reset v i = v.(i).heat <- 0.1

let () =
  reset cells 0;
  warm ~threads:2 cells 0.0;
  cells.(1).inner.level <- 3.0;
  Vector.iter (fun c -> Printf.printf "%.10f %g\n" c.heat c.inner.level) cells

(* A kernel's own module needs no qualifier, and hides nothing. *)
let offset = 100

let measure =
  [%kernel
    let module Types = struct
      type span = { low : int32; high : int32 }
      type answer = Empty | Width of int32
      let offset = 1
      let width s = if s.high > s.low then Width (s.high - s.low) else Empty
    end in
    let make (low : int32) (high : int32) : span = { low; high } in
    fun (out : int32 vector) ->
      let total = ref offset in
      total.contents <- total.contents + Types.offset;
      out.(global_idx_x) <- (match width (make 0 global_idx_x) with Empty -> 0 | Width w -> w + !total)]

let () =
  let out = Vector.create Int32 2 in
  measure ~threads:2 out;
  Printf.printf "%ld %ld\n" out.(0) out.(1)
(* stdout {|
0.1000000015 2
0.0000000000 3
0 102
|} *)
