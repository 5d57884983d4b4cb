(* Nested records and variants in vectors, local copies, local types, and structural comparison. *)
type point = { mutable x : float32; y : float64 } [@@sarek.type]
type state = Idle | Moving of point * int32 | Lost | Parked of bool [@@sarek.type]
type body = { id : int64; mutable at : point; state : state } [@@sarek.type]

let%kernel step (bodies : body vector) (facts : int32 vector) =
  let module Local = struct
    type tally = { mutable count : int32; last : int32 option }
    let start = { count = 0; last = None }
  end in
  let i = get_global_id 0 in
  let old = bodies.(i) in
  bodies.(i).at.x <- 100.0;
  let { x; y } = old.at in
  let state =
    match old.state with
    | Idle | Parked true -> Moving ({ x; y = y +. 0.5 }, i)
    | Moving ({ x = 1.0; _ }, n) | Moving (_, (7 as n)) -> Parked (n > 5)
    | Moving _ | Parked false | Lost -> Lost
  in
  bodies.(i) <- { (bodies.(i)) with state; id = old.id * 2 };
  let tally = { Local.start with Local.last = Some i } in
  tally.count <- tally.count + (match tally.last with Some n -> n | None -> -1);
  let bit b = if b then 1 else 0 in
  facts.(i) <- 1000 * tally.count + 100 * bit (state = Lost) + 10 * bit (old.state < state) + bit ((i, x) >= (2, 2.0))

let show = function
  | Idle -> "Idle" | Lost -> "Lost"
  | Parked b -> Printf.sprintf "Parked %b" b
  | Moving (p, n) -> Printf.sprintf "Moving (%g, %g, %ld)" p.x p.y n

let states = [Idle; Moving ({ x = 1.0; y = 0.0 }, 2l); Moving ({ x = 2.0; y = 0.0 }, 7l); Parked false; Parked true]
let make i state = { id = Int64.of_int (i + 3_000_000_000); at = { x = float i; y = 8.0 }; state }
let bodies = Vector.of_list body_custom (List.mapi make states) and facts = Vector.create Int32 5

let () =
  step ~threads:5 bodies facts;
  Vector.iteri (fun i b -> Printf.printf "%Ld %g %g %s %04ld\n" b.id b.at.x b.at.y (show b.state) facts.(i)) bodies

(* stdout {|
6000000000 100 8 Moving (0, 8.5, 0) 0010
6000000002 100 8 Parked false 1010
6000000004 100 8 Parked true 2011
6000000006 100 8 Lost 3101
6000000008 100 8 Moving (4, 8.5, 4) 4001
|} *)
