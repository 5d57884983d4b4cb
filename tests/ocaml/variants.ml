(*** values ***)
`A;; `b 1;; `Pair (1, "x");; [`A; `B 2; `C (`D 1.5)];; `N (-1);; Some (`A 1);; ([] : [> ] list);;
let r = ref `Off;; r := `On;; r;;
[`A; `A 1];;
[`A 1; `A "x"];;
(*** closed and open matches ***)
let f = function `A -> 1 | `B n -> n;;
let g = function `A -> 1 | `B n -> n | _ -> 0;;
f `C;;
g `C;; f (`B 2);; f `B;;
let h x = f x + g x;;
let swap = function `A -> `B | `B -> `A;;
let keep = function `A -> `B | x -> x;;
(*** two matches of one value ***)
let f = function `A -> 1 | `B -> 2 | `C -> 3;;
let g = function `B -> 1 | `C -> 2 | `D -> 3;;
let both x = f x + g x;;
both `B;; both `A;;
let two x = (match x with `A -> 1 | `B -> 2) + (match x with `A -> 1);;
let bounded x = ignore (f x); if true then x else `A;;
(*** nested patterns ***)
let a = function (`A, _) -> 1 | (_, `B) -> 2;;
let b = function (`A, `X) -> 1 | (`B, _) -> 2;;
let c = function Some `A -> 1 | Some `B -> 2 | None -> 0;;
let d = function Some `A -> 1 | _ -> 0;;
let e = function `A (`X n) -> n | `A `Y -> 0 | `B _ -> 1;;
let f = function [] -> 0 | `A :: _ -> 1 | `B :: _ -> 2;;
let g = function (true, `A) -> 1 | (false, `B) -> 2;;
let h = function `A when true -> 1 | _ -> 2;;
let i = function (1, `A) -> 1 | (_, `B) -> 2;;
(*** irrefutable patterns ***)
let get (`V x) = x;;
let (`P (a, b)) = `P (1, 2);;
let f = fun (`A n | `B n) -> n;;
let sum { contents = `N n } = n + 1;;
(*** abbreviations ***)
type rgb = [ `Red | `Green | `Blue ];;
type colour = [ rgb | `Grey of int ];;
let name : rgb -> string = function `Red -> "r" | `Green -> "g" | `Blue -> "b";;
let all : rgb list = [`Red; `Blue];;
List.map name all;;
name (`Grey 1);;
let c : colour = `Red;;
name c;;
let wrong : rgb -> int = function `Pink -> 1 | _ -> 0;;
type bad = [ int | `A ];;
type bad = [> `A ];;
type bad = [ `A of int | `A of bool ];;
(*** patterns of a whole type ***)
type num = [ `Int of int | `Float of float ];;
type text = [ `Str of string ];;
let num = function `Int n -> string_of_int n | `Float x -> string_of_float x;;
let show = function #num as n -> num n | #text as t -> (let (`Str s) = t in s) | `Nil -> "nil";;
List.map show [`Int 1; `Str "s"; `Nil; `Float 0.5];;
let is_num = function #num -> true | _ -> false;;
let only = function #num as n -> n;;
let widen : num -> [ num | text ] = function #num as n -> n;;
let narrow : [ num | text ] -> num option = function #num as n -> Some n | _ -> None;;
narrow (`Str ""), narrow (widen (`Int 2));;
(*** inferred recursive types ***)
let rec length = function `Nil -> 0 | `Cons (_, rest) -> 1 + length rest;;
let rec map f = function `Nil -> `Nil | `Cons (x, rest) -> `Cons (f x, map f rest);;
let l = `Cons (1, `Cons (2, `Nil));;
length l, map succ l;;
let rec upto n = if n = 0 then `Nil else `Cons (n, upto (n - 1));;
length (upto 50);;
let rec ones = `Cons (1, ones) in match ones with `Cons (x, `Cons (y, _)) -> x + y;;
(*** json ***)
type json = [ `Null | `Bool of bool | `Int of int | `String of string | `List of json list | `Assoc of (string * json) list ];;
let rec show : json -> string = function
  | `Null -> "null" | `Bool b -> string_of_bool b | `Int n -> string_of_int n | `String s -> Printf.sprintf "%S" s
  | `List l -> "[" ^ String.concat "," (List.map show l) ^ "]"
  | `Assoc l -> "{" ^ String.concat "," (List.map (fun (k, v) -> k ^ ":" ^ show v) l) ^ "}";;
let doc = `Assoc [("name", `String "isarek"); ("sizes", `List [`Int 1; `Int 2; `Null]); ("nested", `Assoc [("ok", `Bool true)])];;
show doc;;
let rec depth = function `List l -> 1 + List.fold_left (fun d x -> max d (depth x)) 0 l | _ -> 0;;
depth (`List [`List []] : json);;
(*** an extensible evaluator ***)
type 'e base = [ `Num of int | `Add of 'e * 'e ];;
let base eval : 'e base -> int = function `Num n -> n | `Add (a, b) -> eval a + eval b;;
type 'e ext = [ 'e base | `Mul of 'e * 'e ];;
let ext eval : 'e ext -> int = function #base as e -> base eval e | `Mul (a, b) -> eval a * eval b;;
let run e = let rec go e = ext go e in go e in run (`Mul (`Add (`Num 1, `Num 2), `Num 4));;
type closed = closed ext;;
let rec eval (e : closed) = ext eval e;;
eval (`Add (`Num 1, `Num 1));;
(*** annotations ***)
let f (x : [< `A | `B ]) = x;;
let g (x : [> `A ]) = x;;
let h (x : [< `A | `B of int > `A ]) = 1;;
let i (x : [ `A | `B ]) = x;;
let j (x : ([> `A ] as 'r)) (y : 'r) = [x; y];;
let k : [< `A | `B ] -> int = function `A -> 1 | `B -> 2;;
let l (x : ([ `Nil | `Next of 'a ] as 'a)) = x;;
i `C;;
let poly : 'a. [ `V of 'a ] -> 'a = fun (`V x) -> x;;
let mono : 'a. [ `V of 'a ] -> int = fun (`V x) -> x;;
(*** comparison ***)
List.sort compare [`Zebra; `Apple; `Mango 1; `B; `A; `Kiwi 2; `Mango 0; `a_very_long_tag_name; `Banana];;
`A = `A, `A <> `B, `V 1 < `V 2, `V 1 = `W 1, `A == `A, max `Low `High;;
(*** hashing ***)
List.map Hashtbl.hash [`A; `Banana; `V 1; `Longer_name_here 2; `W (`X "s")];;
let keys () = let t = Hashtbl.create 4 in
List.iter (fun k -> Hashtbl.replace t k ()) [`North; `South; `East; `West; `At 3];
Hashtbl.fold (fun k () l -> k :: l) t [];;
keys ();;
(*** errors that compose ***)
let parse s = match int_of_string_opt s with Some n -> Ok n | None -> Error (`Parse s);;
let invert n = if n = 0 then Error `Zero else Ok (100 / n);;
let run s = Result.bind (parse s) invert;;
List.map run ["5"; "0"; "x"];;
let explain = function Ok n -> n | Error `Zero -> 0 | Error (`Parse _) -> -1;;
explain (run "x");;
let partial = function Ok n -> n | Error `Zero -> 0 in partial (run "1");;
(*** in records and constructors ***)
type pen = { mutable mode : [ `Up | `Down of int ]; tip : [ `Round | `Flat ] option };;
let p = { mode = `Up; tip = Some `Flat };;
p.mode <- `Down 2; p;;
p.mode <- `Sideways;;
exception Failed of [ `Timeout | `Code of int ];;
try raise (Failed (`Code 3)) with Failed `Timeout -> 0 | Failed (`Code n) -> n;;
type 'a step = Step of [ `Done of 'a | `More of 'a step ];;
Step (`More (Step (`Done 1)));;
(*** optional arguments ***)
let pad ?(side = `Left) s = match side with `Left -> " " ^ s | `Right -> s ^ " ";;
pad "a", pad ~side:`Right "a";;
pad ~side:`Up "a";;
(*** in signatures ***)
module M : sig
  type t
  val make : [< `Int of int | `Zero ] -> t
  val view : t -> [> `Big of t | `Small ]
end = struct
  type t = int
  let make = function `Int n -> n | `Zero -> 0 | `One -> 1
  let view n = if n > 9 then `Big n else `Small
end;;
M.view (M.make (`Int 10));;
M.make `One;;
module A : sig val f : [> `A ] -> int end = struct let f = function `A -> 1 end;;
module B : sig val v : [> `A ] end = struct let v : [ `A ] = `A end;;
module C : sig val v : [ `A | `B ] end = struct let v = `A end;;
module D : sig type t = [ `A | `B ] end = struct type t = [ `B | `A ] end;;
module E : sig type t = [ `A ] end = struct type t = [ `B | `A ] end;;
(*** in functors ***)
module F (X : sig type t val zero : t end) = struct
  type r = [ `One of X.t | `Many of r list ]
  let rec first : r -> X.t = function `One x -> x | `Many [] -> X.zero | `Many (r :: _) -> first r
  let wrap (x : X.t) = `One x
end;;
module A = F (Int);;
A.first (`Many [A.wrap 4]);;
A.first (`One "s");;
(*** phantom permissions ***)
module File : sig
  type 'p t
  val read_only : string -> [ `R ] t
  val read_write : string -> [ `R | `W ] t
  val write : [> `W ] t -> string
end = struct type 'p t = string let read_only s = s let read_write s = s let write s = s end;;
File.(write (read_write "f"));;
File.(write (read_only "f"));;
(*** long types break as they should ***)
let describe = function
  | `Circle_with_a_radius r -> r | `Rectangle_with_two_sides (a, b) -> a *. b | `Triangle_with_three (a, b, c) -> a +. b +. c
  | `Nothing_at_all -> 0.;;
let many = [`Alpha_particle 1; `Beta_particle "two"; `Gamma_radiation 3.0; `Delta_wave [4]; `Epsilon_small ()];;
`Deep (List.init 30 (fun i -> `Item i));;
(*** two names for one recursive type ***)
type a = [ `Nil | `Cons of a ];;
type b = [ `Nil | `Cons of b ];;
let cast (x : a) : b = x;;
cast (`Cons `Nil);;
type c = [ `Nil | `Cons of int ];;
let bad (x : a) : c = x;;
(*** aliases refine ***)
let f = function (`A | `B) as x -> Some x | `C -> None;;
let g = function `Ok x -> `Ok (x + 1) | `Error _ as e -> e;;
g (`Error "e"), f `A;;
let weak = List.map (function `A -> 1 | `B -> 2);;
weak [`A];;
weak;;
