resource "terraform_data" "out" {}
moved {
  from = terraform_data.p
  to = terraform_data.out
}
moved {
  from = terraform_data.q
  to = terraform_data.out
}
