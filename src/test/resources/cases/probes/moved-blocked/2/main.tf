resource "terraform_data" "b" { input = "b" }
resource "terraform_data" "e" { input = 1 }
resource "terraform_data" "t" { count = 1 }
moved {
  from = terraform_data.a
  to = terraform_data.b
}
moved {
  from = terraform_data.c
  to = terraform_data.d
}
moved {
  from = terraform_data.e[1]
  to = terraform_data.e
}
moved {
  from = terraform_data.s
  to = terraform_data.t
}
