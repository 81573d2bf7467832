resource "terraform_data" "t" { input = 2 }
module "m" {
  source = "./m"
  count = 1
  depends_on = [terraform_data.t]
}
data "local_file" "many" {
  count = 1
  filename = sensitive("m/main.tf")
}
output "o" { value = module.m[*].o }
