module "m" { source = "./m" }
resource "terraform_data" "a" {
  count = 0
  input = module.m.nope
}
