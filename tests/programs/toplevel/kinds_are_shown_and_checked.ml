Vector.of_list Float16 [0.1; 65519.; 65520.];;
Vector.init Bool (2, 2) (fun i -> i = 1);;
let z = Vector.of_list Complex32 [{ Complex.re = 0.1; im = -2. }];;
Display.table z;;
List.map (fun kind -> Vector.to_list (Vector.of_list kind [-1; 0x1_8000_8080])) [Int8; Int16; UInt16; UInt32];;
Vector.create Bfloat16 1;;
let%kernel count (v : uint32 vector) = ignore (atomic_inc v 0);;
let%kernel small () = let a : int8 array = Array.make 2 200 in ignore a.(0);;
let%kernel clear (v : float32 vector) = v.(0) <- 0.0;;
clear ~threads:1 (Vector.create Float16 1);;
let%kernel mixed (a : complex32 vector) (b : complex64 vector) = a.(0) <- Complex.mul a.(0) b.(0);;
let%kernel hinted (a : complex32 vector) (b : complex64 vector) =
  let z = b.(0) in
  a.(0) <- Complex.mul a.(0) Complex.{ re = Float64.to_float32 z.re; im = Float64.to_float32 z.im };;
let%kernel double (a : complex32 vector) = a.(0) <- a.(0) + a.(0);;
Csv.save "z.csv" [("z", z)];;

(* A program's own types and constructors hide those of the kinds, except where a kind is wanted. *)
type int16 = int;;
let%kernel own (v : int16 vector) = v.(0) <- 100000;;
let v = Vector.create Int32 1 in own ~threads:1 v; v;;
type token = Int8 | Bool of bool;;
(Int8, Bool true, Vector.kind (Vector.create Int8 1));;

(* stdout {|
- : float vector = <float16 vector of 3: 0.099976; 65504; inf>
- : bool vector = <bool vector of 2 x 2: false; true; false; false>
val z : Complex.t vector = <complex32 vector of 1: 0.1-2i>
complex32 vector, 1 element
   complex32
0     0.1-2i
- : unit = ()
- : int list list = [[-1; -128]; [-1; -32640]; [65535; 32896]; [4294967295; 2147516544]]
val clear : kernel = <clear (v : float32 vector)>
val hinted : kernel = <hinted (a : complex32 vector) (b : complex64 vector)>
type int16 = int
val own : kernel = <own (v : int32 vector)>
- : int32 vector = <int32 vector of 1: 100000>
type token = Int8 | Bool of bool
- : token * token * int kind = (Int8, Bool true, <kind int8>)
|} *)
(* error {|
as a vector's kind it is written BFloat16
keep these in the kind Int64
comes only from `create_array n Local` or `let%shared`; annotate this one as an int32 array
float16 is read as float32
this is a complex64, but a complex32 was expected
complex numbers have `Complex.add`
Csv.save: it needs a vector of real numbers, not of complex32
|} *)
