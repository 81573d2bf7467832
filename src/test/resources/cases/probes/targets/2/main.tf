variable "v" { default = 1 }
resource "terraform_data" "a" { input = var.v }
resource "terraform_data" "b" {
  count = 2
  input = terraform_data.a.output
}
resource "terraform_data" "c" { input = terraform_data.b[1].id }
resource "terraform_data" "d" { input = var.v }
module "m" {
  source = "./m"
  for_each = toset(["x", "y"])
  v = terraform_data.d.output
}
output "a" { value = terraform_data.a.output }
output "c" { value = terraform_data.c.output }
output "v" { value = var.v }
output "m" { value = module.m["x"].o }
