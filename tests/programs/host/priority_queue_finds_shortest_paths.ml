module Heap = struct
  type 'a t = Empty | Node of { rank : int; top : 'a; left : 'a t; right : 'a t }

  let rank = function Empty -> 0 | Node { rank; _ } -> rank

  let rec merge a b =
    match (a, b) with
    | Empty, heap | heap, Empty -> heap
    | Node x, Node y when x.top > y.top -> merge b a
    | Node x, _ ->
        let merged = merge x.right b in
        let left, right = if rank x.left >= rank merged then (x.left, merged) else (merged, x.left) in
        Node { x with rank = rank right + 1; left; right }

  let add top heap = merge (Node { rank = 1; top; left = Empty; right = Empty }) heap
  let pop = function Empty -> None | Node { top; left; right; _ } -> Some (top, merge left right)
end

let maze = [| "S..#...."; ".#.#.##."; ".#9..#.."; ".####.#."; "...5...E" |]

let find wanted =
  let exception Found of int * int in
  try
    Array.iteri (fun r row -> String.iteri (fun c x -> if x = wanted then raise (Found (r, c))) row) maze;
    raise Not_found
  with Found (r, c) -> (r, c)

let cost (r, c) =
  match maze.(r).[c] with
  | '#' | (exception Invalid_argument _) -> None
  | '0' .. '9' as digit -> Some (Char.code digit - Char.code '0')
  | _ -> Some 1

let shortest ?(moves = [(0, 1); (1, 0); (0, -1); (-1, 0)]) ~from ~towards () =
  let seen = Hashtbl.create 64 in
  let rec visit heap =
    Option.bind (Heap.pop heap) @@ fun ((distance, ((r, c) as here), path), heap) ->
    if here = towards then Some (distance, List.rev path)
    else if Hashtbl.mem seen here then visit heap
    else begin
      Hashtbl.add seen here ();
      let step heap (dr, dc) =
        let next = (r + dr, c + dc) in
        Option.fold (cost next) ~none:heap ~some:(fun w -> Heap.add (distance + w, next, next :: path) heap)
      in
      visit (List.fold_left step heap moves)
    end
  in
  visit Heap.(add (0, from, []) Empty)

let report = function
  | None -> print_endline "no way"
  | Some (distance, path) ->
      Printf.printf "%d:" distance;
      List.iter (fun (r, c) -> Printf.printf " %d,%d" r c) path;
      print_newline ()

let () =
  let search = shortest ~towards:(find 'E') ~from:(find 'S') in
  report (search ());
  report (search ~moves:[(0, 1)] ())

(* stdout {|
15: 1,0 2,0 3,0 4,0 4,1 4,2 4,3 4,4 4,5 4,6 4,7
no way
|} *)
