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

func TestNoEntryIsRepeated(t *testing.T) {
	seen := map[string]Traits{}
	for entry, traits := range Entries {
		word := string(fold(nil, entry))
		if seen[word]&traits == traits {
			t.Errorf("%s is in %v already", entry, traits.Sections())
		}
		seen[word] |= traits
	}
}

// A short entry can match by chance, alone or as half of a word: no_rm would make norm a record number.
func TestEverydayKeysClaimNothing(t *testing.T) {
	for key := range strings.FieldsSeq(`norm rxnorm mph ten tennis flatten picnic examine dpi nic nid utr avs_result
		pod_name track_data tracking_pin ansiColorToken db_address place_of_birth`) {
		if got := (Scope{}).Claim(Parse(key)); got.Kind != None {
			t.Errorf("%s is kind %d", key, got.Kind)
		}
	}
}

func TestKeysOfOtherSystems(t *testing.T) {
	for kind, keys := range map[Kind]string{
		Name:      "NACHN VORNA sortable_name JBRXM imie_klienta vezetekNev ad_soyad ho_ten שם_פרטי Επώνυμο",
		Phone:     "TELF1 MOB_NUMBR numer_telefonu telefonSzam so_dien_thoai رقم_الجوال lxrsjhm",
		Birthdate: "GBDAT BirthDt dogumTarihi data_nasterii ngay_sinh дата_народження",
		Address:   "STRAS PstBx adresa_livrare bostedsadresse cislo_popisne dia_chi כתובת",
		ID:        "PsptNb pinfl identitetsnummer kennitala isikukood РНОКПП tcKimlikNo کد_ملی",
		Bank:      "ACCTID Auftragskonto numer_rachunku szamlaszam hesap_no 对方账号",
		Plate:     "CarRegistrationNumber rendszam bien_so_xe",
		None:      "nazwa_firmy nazwa_produktu numer_klienta adresa_ip typ_adresu",
	} {
		for key := range strings.FieldsSeq(keys) {
			if got := Parse(key).Kind(); got != kind {
				t.Errorf("%s is kind %d, want %d", key, got, kind)
			}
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
