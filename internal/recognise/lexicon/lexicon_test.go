package lexicon

import (
	"strings"
	"testing"
)

func TestTheWordFilesAreWellFormed(t *testing.T) {
	for entry := range Entries {
		if len(entry) > longestEntry || entry != strings.ToLower(entry) || LookUp(entry) == 0 {
			t.Errorf("%s can never match", entry)
		}
	}
}

func TestKeysInOtherLanguages(t *testing.T) {
	for kind, keys := range map[Kind]string{
		Name:      "nomNaissance nom_du_patient NombreDelTitular nome_mae ИмяКлиента nama_penerima Kundenname 수령인명 name_of_patient",
		Phone:     "TelefonoCliente numero_de_telephone notfalltelefon telefone_celular НомерТелефона nomor_telepon 携帯電話番号",
		Birthdate: "dateNaissance date_de_naissance FechaDeNacimiento data_di_nascita Geburtsdatum tanggal_lahir",
		Address:   "adresse_livraison Direccion endereço_entrega Lieferadresse alamat_pengiriman straatnaam",
		Email:     "adresse_email correo_cliente",
		ID:        "cpf_titular numero_de_documento codiceFiscale",
		None: `nomCommune nombre_archivo nome_do_arquivo lugar_nacimiento lieuNaissance tipo_documento endereco_cidade
			adresse_ip fecha_pedido numero_cliente Firmenname nama_barang`,
	} {
		for key := range strings.FieldsSeq(keys) {
			if got := Parse(key).Kind(); got != kind {
				t.Errorf("%s is kind %d, want %d", key, got, kind)
			}
		}
	}
}
