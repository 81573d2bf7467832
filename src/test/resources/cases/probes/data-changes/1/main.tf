resource "terraform_data" "t" { input = 1 }
module "m" {
  source = "./m"
  count = 2
  depends_on = [terraform_data.t]
}
data "local_file" "many" {
  count = 2
  filename = sensitive("m/main.tf")
}
output "o" { value = module.m[*].o }
