module type MONOID = sig
  type t

  val kind : t kind
  val zero : t
  val add : t -> t -> t
end

module Windows (M : MONOID) (Width : sig val n : int end) = struct
  type best = { at : int32; total : M.t } [@@sarek.type]

  let window (xs : M.t vector) first =
    let total = ref M.zero in
    for i = first to first + Width.n - 1 do total := M.add !total xs.(i) done;
    !total

  let%kernel each (xs : M.t vector) (out : best vector) =
    let i = global_idx_x in
    out.(i) <- { at = i; total = window xs i }

  let run list =
    let out = Vector.create best_custom (List.length list - Width.n + 1) in
    each ~threads:(Vector.length out) (Vector.of_list M.kind list) out;
    List.map (fun b -> b.total) (Vector.to_list out)
end

module Sum = struct type t = float32 let kind = Float32 let zero = 0.0 let add = ( +. ) end
module Sums = Windows (Sum) (struct let n = 2 end)

module Largest = Windows (struct type t = int32 let kind = Int32 let zero = 0l let add = max end) (struct let n = 3 end)

let () =
  List.iter (Printf.printf "%g ") (Sums.run [1.; 2.; 3.5]);
  List.iter (Printf.printf "%ld ") (Largest.run [1l; 9l; 2l; 3l; 4l]);
  print_newline ()

(* A kernel sees through a signature, to the real record, variant and exception. *)
module Point : sig
  type t
  type side = Left | Right of int32
  exception Far
  val t_custom : t kind
  val make : float -> float -> t
  val norm : t -> float
  val side : t -> side
end = struct
  type t = { x : float32; y : float32 } [@@sarek.type]
  type side = Left | Right of int32
  exception Far
  let make x y = { x; y }
  let norm p = if p.x > 100.0 then raise Far else sqrt ((p.x *. p.x) +. (p.y *. p.y))
  let side p = if p.x < 0.0 then Left else Right 7l
end

let origin = Point.make 6.0 8.0

let%kernel measure (points : Point.t vector) (out : float32 vector) =
  let i = global_idx_x in
  let bonus = match Point.side points.(i) with Point.Left -> 0.0 | Point.Right n -> float n in
  out.(i) <- (try Point.norm points.(i) +. bonus with Point.Far -> Point.norm origin)

let () =
  let out = Vector.create Float32 3 in
  measure ~threads:3 (Vector.of_list Point.t_custom Point.[make (-3.) 4.; make 3. 4.; make 200. 0.]) out;
  List.iter (Printf.printf "%g ") (Vector.to_list out);
  print_newline ()

(* Applied inside a function, to a value that differs at each call. *)
module Scale (By : sig val factor : float end) = struct
  let%kernel apply (v : float32 vector) = v.(global_idx_x) <- v.(global_idx_x) *. By.factor
end

let () =
  let v = Vector.of_list Float32 [1.; 2.] in
  List.iter (fun factor -> let module S = Scale (struct let factor = factor end) in S.apply ~threads:2 v) [2.; 5.];
  Printf.printf "%g %g\n" v.(0) v.(1)

(* stdout {|
3 5.5 9 9 4 
5 12 10 
10 20
|} *)
