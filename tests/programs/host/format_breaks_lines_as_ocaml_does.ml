type json = Null | Number of float | Text of string | List of json list | Object of (string * json) list
let comma f () = Format.fprintf f ",@ "
let rec print f = function
  | Null -> Format.pp_print_string f "null"
  | Number x -> Format.fprintf f "%g" x
  | Text s -> Format.fprintf f "%S" s
  | List items -> Format.fprintf f "@[<hov 1>[%a]@]" (Format.pp_print_list ~pp_sep:comma print) items
  | Object fields ->
      let field f (name, value) = Format.fprintf f "@[<2>%S:@ %a@]" name print value in
      Format.fprintf f "@[<hv 2>{@ %a@;<1 -2>}@]" (Format.pp_print_list ~pp_sep:comma field) fields
let value = Object ["name", Text "grid"; "sizes", List (List.init 30 (fun i -> Number (float (i * i)))); "inner", Object ["a", Null; "b", List []]]
let () = List.iter (fun margin -> Format.set_margin margin; Format.printf "%a@." print value) [200; 60; 25]

(* stdout {|
{ "name": "grid", "sizes": [0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289, 324, 361, 400, 441, 484, 529, 576, 625, 676, 729, 784, 841], "inner": { "a": null, "b": [] } }
{
  "name": "grid",
  "sizes":
    [0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144,
     169, 196, 225, 256, 289, 324, 361, 400, 441, 484, 529,
     576, 625, 676, 729, 784, 841],
  "inner": { "a": null, "b": [] }
}
{
  "name": "grid",
  "sizes":
    [0, 1, 4, 9, 16, 25,
     36, 49, 64, 81,
     100, 121, 144, 169,
     196, 225, 256, 289,
     324, 361, 400, 441,
     484, 529, 576, 625,
     676, 729, 784, 841],
  "inner":
    {
      "a": null,
      "b": []
    }
}
|} *)
