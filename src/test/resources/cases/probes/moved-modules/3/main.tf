module "c" {
  source = "./m"
  for_each = toset(["p", "q"])
}
resource "terraform_data" "out" {}
moved {
  from = module.n
  to = module.c
}
moved {
  from = module.b[0].terraform_data.y
  to = terraform_data.out
}
