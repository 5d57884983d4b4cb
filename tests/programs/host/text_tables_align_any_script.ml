let () =
  Display.rows ["city"; "n"] [["東京"; "1"]; ["Lie\u{300}ge"; "2"]; ["a\tb"; "3"]; ["Zürich"; "4"]]

(* stdout {|
city    n
東京    1
Liège   2
a b     3
Zürich  4
|} *)
